{% macro holdout_rows(study) %}
{%- set study = assay._ablation_study(study, 'holdout_rows') -%}
{%- if not study.ablation.holdout -%}
    {%- do assay._refuse('holdout_rows', 'the ' ~ study.place ~ ' has no holdout. Add one, such as `holdout: {share: 0.25}`.') -%}
{%- elif 'drawn_holdout' not in assay._stages(study) -%}
select * from {{ assay._relation(study.ablation.holdout, study.place, 'the holdout') }}
{%- else -%}
{%- call(table, held_out) assay._reading(study, ['table', 'held_out']) -%}
    {{ assay._own_columns('select assay_row from ' ~ held_out, table, study) }}
{%- endcall -%}
{%- endif -%}
{% endmacro %}
