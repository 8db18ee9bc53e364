{% call(study, select) assay._result_model('worst_strata') %}
{{ assay._with_all_keys(select, study, 'rollups', ['confidence_level', 'role', 'selected_from']) }}
{% endcall %}
