{% call(study, scores, versions, holdout) assay._each_study('scores', ['scores', 'versions', 'holdout']) %}
{{ assay._ablation_effects(scores, versions, holdout, study) }}
{% endcall %}
