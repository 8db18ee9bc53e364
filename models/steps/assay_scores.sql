{% call(study, plan, versions, holdout) assay._each_study('scores', ['plan', 'versions', 'holdout']) %}
with study_plan_id as (
    select distinct plan_id from {{ plan }}
),

study_results as (
    {{ assay._study_results(study) }}
)

select * from (
{{ assay._ablation_scores('study_results', versions, 'study_plan_id', holdout, study) }}
) as study_checked
{% endcall %}
