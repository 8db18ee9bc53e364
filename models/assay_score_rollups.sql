{% call(study, select) assay._result_model('score_rollups') %}
{{ assay._with_all_keys(select, study, 'score_rollups', ['standard_error', 'skewness', 'confidence_level']) }}
{% endcall %}
