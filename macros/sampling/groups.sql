{# Places whole groups. With labels and no group, each row is a group. A cell is a stratum or a label, and a group is led
   by the rarest cell that it has rows in. The groups that a cell leads are placed in tiers, from the largest to the
   smallest, so that each tier makes up for the rounding of those before it. A tier is laid on a line in draw order, the
   line is cut in proportion to the rows that each part still needs, and a group goes where its middle falls.

   A long chain reads each step once, because Spark and Trino copy a CTE into every use. #}

{% macro _member_step(request) -%}
{%- set columns = assay._wrapped(request.columns | list + ['assay_number', 'assay_hash']) -%}
-- The rows of each group in each stratum.
assay_draw_members as {{ assay._materialized() }} (
    select {{ columns }}, count(*) as assay_count
    from assay_draw_rows
    group by {{ columns }}
)
{%- endmacro %}


{# The steps from assay_draw_members to assay_group_parts (assay_number, assay_part). #}
{% macro _group_steps(request) %}
{#- A tier ends where the groups that are smaller hold less than one in so many of the cell's rows. -#}
{%- set tiers = [2, 8, 64] if request.grouped else [] -%}
{{ assay._quota_steps(request, 'assay_draw_members') }},

{% if request.previous %}{{ assay._previous_steps(request) }},

{% endif -%}
{{ assay._cell_steps(request) }},

{{ assay._line_steps(request, tiers) }},
{% for tier in range(1, tiers | length + 2) %}
{{ assay._tier_steps(request, tier) }},
{% endfor %}
{{ assay._group_repair_steps(request, 'assay_group_tier_' ~ (tiers | length + 1)) }}
{%- endmacro %}


{% macro _placed_by_groups() -%}
-- Each row takes the part of its group.
assay_draw_placed as (
    select assay_whole_row, assay_part
    from assay_draw_rows
    join assay_group_parts on assay_group_parts.assay_number = assay_draw_rows.assay_number
)
{%- endmacro %}


{# The steps up to assay_group_cells, which has a row for each group and cell. #}
{% macro _cell_steps(request) %}
{%- set parts = request.parts | length -%}
{%- if request.labels -%}
{{ assay._multilabel_steps(request) }},

{% endif -%}
-- A number for each stratum, which also puts the strata in a seeded order.
assay_group_strata as {{ assay._materialized() }} (
    select *,
        {{ assay._stratum_order(assay._salt(request.macro ~ ' groups', request.seed)) }} as assay_cell
    from assay_draw_quotas
),

-- The rows of each group in each cell, with the size and the quotas of that cell.
assay_group_members as (
    select assay_cell, assay_number, assay_hash, assay_count, assay_size,
        {{ assay._each_part(parts, 'assay_quota_#') }}
    from assay_draw_members
    join assay_group_strata on {{ assay._same(request.columns, 'assay_draw_members', 'assay_group_strata') }}
    {%- if request.labels %}
    union all
    select * from assay_label_members
    {%- endif %}
),

-- The size of each group, and the cell that leads it.
assay_group_cells as {{ assay._materialized() }} (
    select *,
        {{ assay._bigint('sum(case when assay_cell >= 0 then assay_count end) over (partition by assay_number)') }} as assay_group_size,
        row_number() over (partition by assay_number order by assay_size, assay_cell) = 1 as assay_leads
    from assay_group_members
)
{%- endmacro %}


{# Labels are cells with negative numbers. They overlap, so their quotas need not add up to anything. #}
{% macro _multilabel_steps(request) %}
{%- set parts = request.parts | length -%}
{%- set cells = [] -%}
{%- for label in request.labels %}{% do cells.append('\n        case when assay_label_' ~ loop.index ~ ' = 1 then -' ~ loop.index ~ ' end') %}{% endfor -%}
-- The rows of each group that have each label, and all the rows that have it.
assay_label_counts as (
    select assay_cell, assay_number, assay_hash, count(*) as assay_count,
        {{ assay._bigint('sum(count(*)) over (partition by assay_cell)') }} as assay_size
    from assay_draw_rows {{ assay._for_each(cells, 'assay_cell') }}
    where assay_cell is not null
    group by assay_cell, assay_number, assay_hash
),

-- Each part is due its share of a label, and at least one row if there are enough.
assay_label_members as (
    select *
        {%- for weight in request.weights %},
        greatest({{ 1 if weight == request.weights | max else 'case when assay_size >= ' ~ parts ~ ' then 1 else 0 end' }},
            {{ assay._share_of(weight / request.weights | sum, 'assay_size') }})
            as assay_quota_{{ loop.index }}
        {%- endfor %}
    from assay_label_counts
)
{%- endmacro %}


{# The steps up to assay_group_tier_0, which has a row for each group. #}
{% macro _line_steps(request, tiers) %}
{%- set tier = 'partition by assay_cell, assay_tier' -%}
{%- set run = request.parts | length if request.macro == 'folds' else 10 -%}
{%- set in_run = tier ~ ', ' ~ assay._whole_division('assay_turn - 1', run) -%}
{%- set steps -%}
-- The groups that a cell leads stand for all its rows, so their lengths add up to its size.
assay_group_led as (
    select assay_group_cells.*, {{ 'assay_old_part' if request.previous else 'cast(null as integer)' }} as assay_part,
        {{ assay._scaled('assay_count', 'assay_size', '\n            sum(assay_count) over (partition by assay_cell)') }} as assay_length
    from assay_group_cells
    {%- if request.previous %}
    left join assay_draw_previous on assay_old_number = assay_number
    {%- endif %}
    where assay_leads
),

-- The tier of each group that has no part yet.
assay_group_tiers as (
    select *, assay_part is null as assay_movable, case when assay_part is not null then null
        {%- for end in tiers %}
        when {{ end }} * sum(case when assay_part is null then assay_length end) over (partition by assay_cell order by assay_length)
            > sum(case when assay_part is null then assay_length end) over (partition by assay_cell) then {{ loop.index }}
        {%- endfor %}
        else {{ tiers | length + 1 }} end as assay_tier
    from assay_group_led
),

-- The place of a group in the draw order of its tier.
assay_group_ranked as (
    select *, {{ assay._draw_rank(['assay_cell', 'assay_tier']) }} as assay_turn
    from assay_group_tiers
),

-- Each run of {{ run }} groups is shuffled, and spread over the whole line.
assay_group_spread as (
    select *, {{ assay._whole_division(
        '(row_number() over (' ~ in_run ~ '\n        order by assay_hash % 65536, assay_number) - 1) * 4294967296 + assay_hash',
        '\n        count(*) over (' ~ in_run ~ ')') }} as assay_place
    from assay_group_ranked
)
{%- endset -%}
{%- set select -%}
select *,
        {{ assay._bigint('2 * sum(assay_length) over (' ~ tier ~ ' order by assay_place, assay_number rows unbounded preceding)') }}
            - assay_length as assay_middle,
        {{ assay._bigint('2 * sum(assay_length) over (' ~ tier ~ ')') }} as assay_line
    from assay_group_spread
{%- endset -%}
{{ assay._chain(steps, 'Twice the middle of each group, on a line twice as long as its tier.', 'assay_group_tier_0', select) }}
{%- endmacro %}


{% macro _tier_steps(request, tier) %}
{%- set parts = request.parts | length -%}
{%- set steps -%}
-- Tier {{ tier }}: the rows that each part still needs of the cell.
assay_group_needs_{{ tier }} as (
    select *,
        {{ assay._each_part(parts, 'greatest(assay_quota_# - '
            ~ assay._bigint('sum(case when assay_part = # then assay_length else 0 end) over (partition by assay_cell)')
            ~ ', 0)\n            as assay_need_#') }}
    from assay_group_tier_{{ tier - 1 }}
),

-- The line starts at a seeded part, or a cell of one group would always fall in the middle part.
assay_group_starts_{{ tier }} as (
    select *, greatest({{ assay._each_part(parts, 'assay_need_#', ' + ') }}, 1) as assay_needed,
        {{ assay._each_part(parts - 1, 'case when abs(assay_cell) % ' ~ parts ~ ' >= # then assay_need_# else 0 end', ' + ') }} as assay_start
    from assay_group_needs_{{ tier }}
),

-- The point among those needs at which the middle of a group falls.
assay_group_points_{{ tier }} as (
    select *, (assay_start +
        {{ assay._scaled('assay_middle', 'assay_needed', 'assay_line') }}) % assay_needed as assay_point
    from assay_group_starts_{{ tier }}
)
{%- endset -%}
{%- set select -%}
select assay_cell, assay_number, assay_hash, assay_group_size, assay_length, assay_movable, assay_tier, assay_turn, assay_middle, assay_line,
        {{ assay._each_part(parts, 'assay_quota_#') }},
        case when assay_tier = {{ tier }} then {{ assay._part_at_point(parts) }} else assay_part end as assay_part
    from assay_group_points_{{ tier }}
{%- endset -%}
{{ assay._chain(steps, 'The groups of this tier take their parts.', 'assay_group_tier_' ~ tier, select, assay._materialized()) }}
{%- endmacro %}


{# The part in whose stretch of a line assay_point lies, where each part has the length assay_need_1... #}
{% macro _part_at_point(parts) -%}
    case {%- for part in range(1, parts) %}
        when assay_point < {{ assay._each_part(part, 'assay_need_#', ' + ') }} then {{ part }}
    {%- endfor %}
        else {{ parts }} end
{%- endmacro %}
