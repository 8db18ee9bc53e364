{% call(study, training, holdout) assay._each_study('ablation', ['training', 'holdout']) %}
{{ assay._ablation_pool(training, study, holdout) }}
{% endcall %}
