{# The mix of strata in each part: a row for every stratum and value of the column `part`, with stratum, part, n, part_n,
   share (n of part_n), and the whole table's overall_n and overall_share. Each of `labels` is listed like a stratum. #}
{% macro _mix(source, part, by, bins, macro, labels=none) %}
{%- set request = assay._strata_request(macro, source, by, bins, labels) -%}
{%- set type = assay._find_column(assay._name(part, macro, 'column_name'), request.types) -%}
{%- set part = assay._column(part, request.types) -%}
{%- set columns = assay._wrapped(request.columns | list) -%}
{%- set named = [] -%}
{%- for name in request.labels -%}
    {%- do named.append('\n        case when assay_label_' ~ loop.index ~ ' = 1 then ' ~ assay._text(assay._literal(name)) ~ ' end') -%}
{%- endfor -%}
with
{{ assay._keyed_steps(request, [assay._as_text(part, type) ~ ' as assay_part']) }},

-- The rows of each stratum in each part.
assay_mix_counts as {{ assay._materialized() }} (
    select {{ columns }}, assay_part, count(*) as n
    from assay_draw_keyed
    group by {{ columns }}, assay_part
),

{{ assay._stratum_label_steps(request.strata, 'assay_mix_counts', 'assay_mix_labelled') }},

-- The counts as they are shown.
assay_mix_cells as {{ assay._materialized() }} (
    select assay_label as stratum, {{ assay._stratum_value('assay_part') }} as part, n
    from assay_mix_labelled
    {%- if named %}
    union all
    select assay_label, {{ assay._stratum_value('assay_part') }}, count(*)
    from assay_draw_keyed {{ assay._for_each(named, 'assay_label') }}
    where assay_label is not null
    group by assay_label, assay_part
    {%- endif %}
),

-- The size of each stratum.
assay_mix_strata as (
    select stratum, {{ assay._bigint('sum(n)') }} as overall_n from assay_mix_cells group by stratum
),

-- The size of each part, and of the table.
assay_mix_parts as (
    select {{ assay._stratum_value('assay_part') }} as part,
        {{ assay._bigint('sum(n)') }} as part_n, {{ assay._double('sum(sum(n)) over ()') }} as assay_rows
    from assay_mix_counts
    group by assay_part
)

select assay_mix_strata.stratum, assay_mix_parts.part, coalesce(n, 0) as n, part_n, {{ assay._double('coalesce(n, 0)') }} / part_n as share,
    overall_n, {{ assay._double('overall_n') }} / assay_rows as overall_share
from assay_mix_strata
cross join assay_mix_parts
left join assay_mix_cells on assay_mix_cells.stratum = assay_mix_strata.stratum and assay_mix_cells.part = assay_mix_parts.part
{%- endmacro %}
