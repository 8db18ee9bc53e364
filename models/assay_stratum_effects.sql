{% call(study, scores, versions, holdout) assay._each_study('row_scores', ['scores', 'versions', 'holdout']) %}
{{ assay._ablation_stratum_effects(scores, versions, holdout, study) }}
{% endcall %}
