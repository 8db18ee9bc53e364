{% call(study, pool, flags, versions) assay._each_study('ablation', ['pool', 'flags', 'versions']) %}
select version, repeat, assay_row as row_key from (
{{ assay._ablation_removals(pool, flags, versions, study) }}
) as study_removed
{% endcall %}
