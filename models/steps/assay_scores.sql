{% call(study, select) assay._step_model('scores') %}
{{ assay._scores_or_fault(select, study) }}
{% endcall %}
