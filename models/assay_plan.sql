{% call(study, select, plan_id) assay._result_model('plan', also=['current_plan_id']) %}
select study_identity.plan_id, study_planned.*
from ({{ select }}) as study_planned
cross join {{ plan_id }} as study_identity
{% endcall %}
