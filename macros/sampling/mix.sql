{# The mix of strata in each part: a row for every stratum and value of the column `part`, with stratum,
   part, n, part_n, share (n of part_n), and the whole table's overall_n and overall_share. #}
{% macro _mix(source, part, by, bins, macro) %}
{%- set strata = assay._draw_strata(by, bins, macro) -%}
{%- set request = {'source': assay._source(source, macro), 'strata': strata, 'columns': assay._stratum_columns(strata), 'key': [], 'number': none, 'output': none} -%}
{%- set part = assay._identifier(assay._name(part, macro, 'column_name')) -%}
{%- set columns = request.columns | join(', ') -%}
{{ assay._source_steps(request) }},

assay_mix_cells as {{ assay._materialized() }} (
    select {{ assay._label_of(strata) }} as stratum, {{ assay._stratum_value(assay._as_text('assay_part')) }} as part, n
    from (
        select {{ columns }}, assay_part, count(*) as n
        from (
            {{ assay._keyed_rows(request, assay._unless_nan(part, part) ~ ' as assay_part') }}
        ) as assay_keyed
        group by {{ columns }}, assay_part
    ) as assay_counted
),

assay_mix_strata as (
    select stratum, {{ assay._bigint('sum(n)') }} as overall_n from assay_mix_cells group by stratum
),

assay_mix_parts as (
    select part, {{ assay._bigint('sum(n)') }} as part_n from assay_mix_cells group by part
)

select assay_mix_strata.stratum, assay_mix_parts.part, coalesce(n, 0) as n, part_n, {{ assay._double('coalesce(n, 0)') }} / part_n as share,
    overall_n, {{ assay._double('overall_n') }} / (select {{ assay._double('sum(n)') }} from assay_mix_cells) as overall_share
from assay_mix_strata
cross join assay_mix_parts
left join assay_mix_cells on assay_mix_cells.stratum = assay_mix_strata.stratum and assay_mix_cells.part = assay_mix_parts.part
{%- endmacro %}
