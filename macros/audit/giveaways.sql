{# How far each of `features` alone tells the target, from 0 to 1: column_name, strength.

   Sort the rows by a feature. If it gives the target away, then neighbours have nearly the same target. For numbers this is
   Chatterjee's correlation; for classes, the share of the disagreement between random rows that neighbours no longer have.
   Rows that tie are shuffled by `key`, so a table that is sorted by its target makes no feature look strong. #}
{% macro _giveaway_strengths(source, features, target, key, is_class) -%}
{%- set types = assay._column_types(source) -%}
{%- set column = assay._identifier(target) -%}
-- The rows that have a target, with its rank, the share of the rows that differ from them, and a random order.
with assay_ranked as {{ assay._materialized() }} (
    select *, rank() over (order by {{ column }}) + (count(*) over (partition by {{ column }}) - 1) / 2e0 as assay_rank,
        count(*) over (partition by {{ column }}) as assay_equals, count(*) over () as assay_rows,
        {{ assay._draw_hash(assay._key_number(key, none, types), assay._salt('giveaway', 0)) }} as assay_shuffle
    from {{ assay._source(source, 'audit') }}
    where not {{ assay._is_missing(column) }}
)
{%- set apart = 'case when assay_rank = assay_before then 0e0 else 1e0 end' if is_class else 'abs(assay_rank - assay_before)' %}
{%- set by_chance = '1 - 1e0 * assay_equals / assay_rows' if is_class else 'assay_rows / 3e0 * (1 - power(1e0 * assay_equals / assay_rows, 2))' %}
{% for name in features %}
select {{ assay._literal(name) }} as column_name,
    1 - avg({{ apart }}) / nullif(avg({{ by_chance }}), 0) as strength
from (
    select assay_rank, assay_equals, assay_rows, lag(assay_rank) over (order by {{ assay._identifier(name) }}, assay_shuffle) as assay_before
    from assay_ranked
) as assay_sorted
where assay_before is not null
{{ 'union all' if not loop.last }}
{%- endfor %}
{%- endmacro %}
