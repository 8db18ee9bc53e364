{% call(study, rollups) assay._each_study('row_scores', ['score_rollups']) %}
{{ assay._with_all_keys(assay._ablation_worst_strata(rollups, study), study, 'row_scores', ['confidence_level', 'role', 'selected_from']) }}
{% endcall %}
