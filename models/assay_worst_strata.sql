{% set last_columns = ['confidence_level', 'role', 'selected_from'] %}

{% call(study, rollups) assay._each_study('rollups', ['rollups']) %}
with study_of_table as (select * from {{ rollups }} where version is null),

study_of_scores as (select * from {{ rollups }} where version is not null)

{%- set parts = [] %}
{%- if study.rollup %}
    {%- set own = study.rollup %}
    {%- set grains = assay._grouping_sets(own.sets, assay._strata(own.by, study.place), study.place) %}
    {%- for grain in grains | select | list or grains %}
        {%- do parts.append(assay._with_all_keys(
            assay.worst_stratum('study_of_table', none, grain, own.min_n, own.higher_is_better), 'null', grain, last_columns)) %}
    {%- endfor %}
{%- endif %}
{%- if 'row_scores' in assay._stages(study) %}
    {%- do parts.append(assay._with_all_keys(
        assay._ablation_worst_strata('study_of_scores', study), 'version', assay._rollup_keys(study).scores, last_columns)) %}
{%- endif %}

{{ parts | join('\nunion all\n') }}
{% endcall %}
