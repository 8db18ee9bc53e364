{% call(study, select) assay._result_model('rollups') %}
{{ assay._with_all_keys(select, study, 'rollups', ['standard_error', 'skewness', 'confidence_level']) }}
{% endcall %}
