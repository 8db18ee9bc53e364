{% call(study, scores, versions, holdout) assay._each_study('shapley', ['scores', 'versions', 'holdout']) %}
{{ assay._ablation_shapley(scores, versions, holdout, study) }}
{% endcall %}
