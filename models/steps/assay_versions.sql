{{ config(post_hook='{{ assay._log_left_out() }}') }}

{% call(study, pool, flags) assay._each_study('ablation', ['pool', 'flags']) %}
{{ assay._ablation_versions(pool, flags, study) }}
{% endcall %}
