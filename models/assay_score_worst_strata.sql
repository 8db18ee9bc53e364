{% call(study, select) assay._result_model('score_worst_strata') %}
{{ assay._with_all_keys(select, study, 'score_rollups', ['confidence_level', 'role', 'selected_from']) }}
{% endcall %}
