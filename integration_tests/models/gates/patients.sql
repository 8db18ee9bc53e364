-- Visits, three to a patient, split once by patient and once carelessly, by the order of the rows.
with visits as (
    select i as id, i % 100 as patient, i < 60 as ill from {{ ref('numbers') }} where i < 300
),

drawn as (
    {{ assay.split('visits', shares={'train': 0.8, 'test': 0.2}, by=['ill'], group='patient') }}
)

select *, case when id < 240 then 'train' else 'test' end as careless_split from drawn
