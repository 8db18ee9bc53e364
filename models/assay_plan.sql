{% call(study, training, holdout, versions) assay._each_study('ablation', ['training', 'holdout', 'versions']) %}
select study_identity.plan_id, study_planned.*
from ({{ assay._ablation_plan(versions) }}) as study_planned
cross join ({{ assay._plan_id(training, holdout, versions, study) }}) as study_identity
{% endcall %}
