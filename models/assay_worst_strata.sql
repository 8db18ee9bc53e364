{% call(study, select) assay._step_model('worst_strata') %}
{{ assay._with_all_keys(select, study, 'rollups', ['confidence_level', 'role', 'selected_from']) }}
{% endcall %}
