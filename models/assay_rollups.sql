{% set last_columns = ['standard_error', 'skewness', 'confidence_level'] %}

{% call(study) assay._each_study('rollups') %}
{%- set keys = assay._rollup_keys(study) %}
{%- set scored = 'row_scores' in assay._stages(study) %}
{%- if study.rollup %}
    {{ assay._with_all_keys(assay._table_rollup(assay._study_table(study), study), 'null', keys.table, last_columns) }}
    {{ 'union all' if scored }}
{%- endif %}
{%- if scored %}
    {%- set rollups %}
        {%- call(scores, versions, holdout) assay._reading(study, ['scores', 'versions', 'holdout']) %}
            {{ assay._ablation_rollups(scores, versions, holdout, study) }}
        {%- endcall %}
    {%- endset %}
    {{ assay._with_all_keys(rollups, 'version', keys.scores, last_columns) }}
{%- endif %}
{% endcall %}
