{# Shares assay_total among the rows of each partition in proportion to assay_size. Gives the relation's
   columns and assay_quota. Equal remainders go by the seeded order of assay_stratum, or by `ties`. #}
{% macro _largest_remainder(relation, partition, salt=none, ties=none) -%}
with
{{ assay._remainder_steps('assay_remainders', relation, partition, salt, ties) }}

select * from assay_remainders
{%- endmacro %}


{# The same as steps that end in `name`. #}
{% macro _remainder_steps(name, relation, partition, salt=none, ties=none) %}
{%- set within = 'partition by ' ~ partition | join(', ') if partition else '' -%}
-- Largest remainder: the sum of the sizes.
{{ name }}_summed as (
    select *, greatest({{ assay._bigint('sum(assay_size) over (' ~ within ~ ')') }}, 1) as assay_lr_sum
    from {{ relation }}
),

-- The whole part of each share, and its remainder.
{{ name }}_divided as (
    select *,
        {{ assay._scaled('assay_total', 'assay_size', 'assay_lr_sum') }} as assay_lr_floor,
        {{ assay._bigint(assay._wide_product('assay_total', 'assay_size') ~ ' % assay_lr_sum') }} as assay_lr_remainder
    from {{ name }}_summed
),

-- What is left over goes to the largest remainders.
{{ name }} as (
    select *, assay_lr_floor + case when row_number() over ({{ within ~ ' ' if within }}order by assay_lr_remainder desc,
        {{ ties or assay._stratum_order(salt) }}
        ) <= assay_total - sum(assay_lr_floor) over ({{ within }}) then 1 else 0 end as assay_quota
    from {{ name }}_divided
)
{%- endmacro %}


{# A share in whole millionths of a millionth, so that 0.1 of 30 is 3. #}
{% macro _weight(share) %}
    {% do return((share * 10 ** 12) | round | int) %}
{% endmacro %}


{# A share of a number of rows, to the nearest row, with halves rounded up. #}
{% macro _share_of(share, rows) %}
    {% do return(assay._whole_division(assay._scaled(rows, 2 * assay._weight(share), assay._weight(1)) ~ ' + 1', 2)) %}
{% endmacro %}
