{# The names of the keys by which a study rolls up its table (the stage `rollups`) or its scores (`row_scores`). #}
{% macro _rollup_keys(study, stage) %}
    {% set by = study.rollup.by if stage == 'rollups' else study.ablation.by %}
    {% set names = assay._strata(by, study.place) | map(attribute='name') | list %}
    {% do assay._refuse_output_clash(names, ['study'], study.place) %}
    {% do return(names) %}
{% endmacro %}


{# A study's rollup with the key columns of every study at `stage`, so that all of them stack. #}
{% macro _with_all_keys(sql, study, stage, last_columns) %}
{%- set keys, all_keys = assay._rollup_keys(study, stage), [] -%}
{%- for other in assay._studies_at(stage) %}{% do all_keys.extend(assay._rollup_keys(other, stage)) %}{% endfor -%}
select {{ 'version, ' if stage == 'row_scores' }}metric, estimator, grain, stratum,
    {%- for key in assay._columns(all_keys | unique(case_sensitive=true) | list, 'assay_studies', "the list of all studies' keys") %}
    {{ assay._identifier(key) if key in keys else assay._text('null') }} as {{ assay._identifier(key) }},
    {%- endfor %}
    n, k, point, low, high, effective_n, {{ last_columns | join(', ') }}
from (
{{ sql | trim }}
) as study_cells
{%- endmacro %}
