-- The "model" is a mean, so the job that trains and scores it is a query.
with training as (
    {{ assay.training_rows('sensors') }}
)

select
    (select max(plan_id) from {{ ref('assay', 'assay_plan') }} where study = 'sensors') as plan_id,
    assay_version as version,
    assay_repeat as repeat,
    'error' as metric,
    abs(avg(reading) - 20) as value
from training
group by assay_version, assay_repeat
