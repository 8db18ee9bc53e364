{# Shares assay_total among the rows of each partition in proportion to assay_size. Gives the relation's
   columns and assay_quota. Equal remainders go by the seeded order of assay_stratum, or by `ties`. #}
{% macro _largest_remainder(relation, partition, salt=none, ties=none) %}
{%- set within = 'partition by ' ~ partition | join(', ') if partition else '' -%}
select *, assay_lr_floor + case
    when row_number() over ({{ within }} order by assay_lr_remainder desc, {{ ties or assay._stratum_order(salt) }})
        <= assay_total - sum(assay_lr_floor) over ({{ within }}) then 1 else 0 end as assay_quota
from (
    select *,
        {{ assay._scaled('assay_total', 'assay_size', 'assay_lr_sum') }} as assay_lr_floor,
        {{ assay._bigint(assay._wide_product('assay_total', 'assay_size') ~ ' % assay_lr_sum') }} as assay_lr_remainder
    from (
        select *, greatest({{ assay._bigint('sum(assay_size) over (' ~ within ~ ')') }}, 1) as assay_lr_sum
        from {{ relation }}
    ) as assay_summed
) as assay_divided
{%- endmacro %}


{# A share in whole millionths of a millionth, so that 0.1 of 30 is 3. #}
{% macro _weight(share) %}
    {% do return((share * 10 ** 12) | round | int) %}
{% endmacro %}


{# A share of a number of rows, to the nearest row, with halves rounded up. #}
{% macro _share_of(share, rows) %}
    {% do return(assay._whole_division(assay._scaled(rows, 2 * assay._weight(share), assay._weight(1)) ~ ' + 1', 2)) %}
{% endmacro %}
