{% call(study, scores, versions, holdout) assay._each_study('row_scores', ['scores', 'versions', 'holdout']) %}
{{ assay._with_all_keys(assay._ablation_rollups(scores, versions, holdout, study), study, 'row_scores', ['standard_error', 'skewness', 'confidence_level']) }}
{% endcall %}
