{% call(study, training, removals, scores, versions) assay._each_study('thresholds', ['training', 'removals', 'scores', 'versions'], with_lookups=true) %}
with study_failures as (
{{ assay._injected_failures(training, removals, study, assay._table_columns(study)) }}
)

select * from (
{{ assay._ablation_thresholds(scores, versions, none, 'study_failures', study, study.ablation.tolerance) }}
) as study_fitted
{% endcall %}
