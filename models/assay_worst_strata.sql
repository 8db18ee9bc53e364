{% set last_columns = ['confidence_level', 'role', 'selected_from'] %}

{% call(study, rollups) assay._each_study('rollups', ['rollups']) %}
{%- set keys = assay._rollup_keys(study) %}
{%- set scored = 'row_scores' in assay._stages(study) %}
with study_of_table as (select * from {{ rollups }} where version is null),

study_of_scores as (select * from {{ rollups }} where version is not null)

{% if study.rollup %}
    {{ assay._with_all_keys(assay._table_worst_strata('study_of_table', study), 'null', keys.table, last_columns) }}
    {{ 'union all' if scored }}
{%- endif %}
{%- if scored %}
    {{ assay._with_all_keys(assay._ablation_worst_strata('study_of_scores', study), 'version', keys.scores, last_columns) }}
{%- endif %}
{% endcall %}
