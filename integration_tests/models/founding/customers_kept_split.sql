{{ config(materialized='incremental', full_refresh=false) }}

with drawn as (
    {{ assay.split(ref('customers'), shares={'train': 0.75, 'test': 0.25}, by=['big_spender'], key='id',
        previous=this if is_incremental() else none) }}
)

select * from drawn
{% if is_incremental() %}
where not exists (select 1 from {{ this }} as earlier where earlier.id = drawn.id)
{% endif %}
