{% call(study, select, checks) assay._result_model('thresholds', also=['checks']) %}
{{ assay._with_test_config(select, checks, study) }}
{% endcall %}
