{% call(study, scores, versions) assay._each_study('scores', ['scores', 'versions']) %}
{{ assay._ablation_evaluations(scores, versions, study) }}
{% endcall %}
