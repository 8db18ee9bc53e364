{% call(study, training) assay._each_study('ablation', ['training'], with_lookups=true) %}
{{ assay._ablation_flags(training, study) }}
{% endcall %}
