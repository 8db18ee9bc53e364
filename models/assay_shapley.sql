{% call(study, scores, versions) assay._each_study('shapley', ['scores', 'versions']) %}
{{ assay._ablation_shapley(scores, versions, study) }}
{% endcall %}
