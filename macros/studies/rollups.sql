{# The names of the keys by which a study rolls up its table (the step `rollups`) or its scores (`score_rollups`). #}
{% macro _rollup_keys(study, step) %}
    {% set by = study.rollup.by if step == 'rollups' else study.ablation.by %}
    {% set names = assay._strata(by, study.place) | map(attribute='name') | list %}
    {% do assay._refuse_output_clash(names, ['study', 'built_at'], study.place) %}
    {% do return(names) %}
{% endmacro %}


{# The keys of every study that has `step`. Not every engine tells columns apart by their case. #}
{% macro _all_rollup_keys(step) %}
    {% set keys = {} %}
    {% for study in assay._studies_with(step, assay._study_settings()) %}
        {% for key in assay._rollup_keys(study, step) if keys.setdefault(key | lower, key) != key %}
            {% do assay._refuse(study.place, 'the key ' ~ assay._shown(key) ~ ' shares a column with ' ~ assay._shown(keys[key | lower])
                ~ ' of another study. Spell them alike, or rename one with `by: {NAME: SQL}`.') %}
        {% endfor %}
    {% endfor %}
    {% do return(keys.values() | list) %}
{% endmacro %}


{# A study's rollup with the key columns of every study that has `step`, so that all of them stack. #}
{% macro _with_all_keys(sql, study, step, last_columns) %}
{%- set keys = assay._rollup_keys(study, step) -%}
select {{ 'version, ' if step == 'score_rollups' }}metric, estimator, grain, stratum,
    {%- for key in assay._all_rollup_keys(step) %}
    {{ assay._identifier(key) if key in keys else assay._text('null') }} as {{ assay._identifier(key) }},
    {%- endfor %}
    n, k, point, low, high, effective_n, {{ last_columns | join(', ') }}
from (
{{ sql | trim }}
) as study_cells
{%- endmacro %}
