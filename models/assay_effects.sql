{% call(study, scores, versions) assay._each_study('scores', ['scores', 'versions']) %}
{{ assay._ablation_effects(scores, versions, study) }}
{% endcall %}
