{# Mends what placing each cell by itself leaves wrong, from the step `placed` to assay_group_parts. Whether any group
   mixes cells decides how. Python may have found that out, and says so in `request.mixed`. #}
{% macro _group_repair_steps(request, placed) %}
{%- set parts = request.parts | length -%}
{%- set mixed = true if request.labels else request.get('mixed') if request.strata else false -%}
{%- set moves = ([] if mixed else ['assay_size_moves']) + ([] if mixed is false else ['assay_mix_moves']) -%}
-- The rows that each part is due.
assay_group_totals as {{ assay._materialized() }} (
    select {{ assay._bigint('sum(assay_size)') }} as assay_rows, count(*) as assay_strata,
        {{ assay._each_part(parts, assay._bigint('sum(assay_quota_#)') ~ ' as assay_due_#') }}
    from assay_draw_quotas
),

-- The number of groups, and whether any is in several cells.
assay_group_kinds as {{ assay._materialized() }} (
    select count(distinct assay_number) as assay_groups,
        {{ 'count(distinct assay_number) < count(*)' if mixed is none else mixed | lower }} as assay_mixed
    from assay_draw_members
),

{% if not mixed %}{{ assay._size_move_steps(request, placed) }},

{% endif -%}
{% if mixed is not false %}{{ assay._mix_move_steps(request, placed) }},

{% endif -%}
-- The parts after those moves.
assay_group_moved as (
    select assay_groups.assay_number, assay_hash, assay_group_size, assay_movable, coalesce(assay_new_part, assay_part) as assay_part
    from {{ placed }} as assay_groups
    left join (select * from {{ moves | join(' union all select * from ') }}) as assay_moves
        on assay_moves.assay_number = assay_groups.assay_number
),

{{ assay._filling_vacancy_steps(parts) }}
{%- endmacro %}


{# Where every group has one stratum, rounding in many small strata can add up. So an overfull part gives up groups,
   at most the smallest one of each stratum, first from the strata that it holds too much of. #}
{% macro _size_move_steps(request, placed) %}
{%- set parts = request.parts | length -%}
{%- set smallest = 'assay_group_size, assay_hash, assay_number' -%}
{%- set steps -%}
-- What each part holds of a stratum beyond its quota, and its smallest group there.
assay_size_cells as (
    select assay_number, assay_hash, assay_group_size, assay_part, assay_movable,
        sum(assay_group_size) over assay_cell_part as assay_held,
        (sum(assay_group_size) over assay_cell_part) - {{ assay._of_part(parts, 'assay_quota') }} as assay_excess,
        row_number() over (partition by assay_cell, assay_part order by assay_movable desc, {{ smallest }}) as assay_rank
    from {{ placed }}
    window assay_cell_part as (partition by assay_cell, assay_part)
),

-- The rows that each part has too many or too few.
assay_size_needs as (
    select assay_size_cells.*,
        {{ assay._bigint('sum(assay_held) over (partition by assay_part)') }} - {{ assay._of_part(parts, 'assay_due') }} as assay_surplus,
        {{ assay._each_part(parts, 'greatest(assay_due_# - '
            ~ assay._bigint('sum(case when assay_part = # then assay_held else 0 end) over ()') ~ ', 0) as assay_need_#') }}
    from assay_size_cells cross join assay_group_totals
    where assay_rank = 1 and not (select assay_mixed from assay_group_kinds)
),

-- The groups that an overfull part can offer, in turn.
assay_size_offers as (
    select *, sum(assay_group_size) over (partition by assay_part
        order by {{ assay._double('assay_excess') }} / assay_group_size desc, {{ smallest }}
        rows unbounded preceding) as assay_offered
    from assay_size_needs
    where assay_movable and assay_excess > 0
        and assay_group_size < assay_surplus + greatest({{ assay._each_part(parts, 'assay_need_#') }})
),

-- Those that leave are laid on a line.
assay_size_line as (
    select *, {{ assay._each_part(parts, 'assay_need_#', ' + ') }} as assay_needed,
        {{ assay._bigint('2 * sum(assay_group_size) over (order by assay_hash, assay_number rows unbounded preceding)') }}
            - assay_group_size as assay_middle,
        {{ assay._bigint('2 * sum(assay_group_size) over ()') }} as assay_line
    from assay_size_offers
    where 2 * assay_offered - assay_group_size < 2 * assay_surplus
),

-- The line is cut in proportion to what the other parts lack.
assay_size_points as (
    select *, {{ assay._scaled('assay_middle', 'assay_needed', 'assay_line') }} as assay_point
    from assay_size_line
)
{%- endset -%}
{{ assay._chain(steps, 'The moves that even out the sizes.', 'assay_size_moves',
    'select assay_number, ' ~ assay._part_at_point(parts) ~ ' as assay_new_part\n    from assay_size_points') }}
{%- endmacro %}


{# Each part that is still empty takes the smallest group that another can spare. #}
{% macro _filling_vacancy_steps(parts) %}
{%- set smallest = 'assay_group_size, assay_hash, assay_number' -%}
{%- set steps -%}
-- The groups of each part, from the smallest that may move.
assay_vacancy_ranks as (
    select *, row_number() over (partition by assay_part order by assay_movable desc, {{ smallest }}) as assay_rank,
        count(*) over (partition by assay_part) as assay_in_part
    from assay_group_moved
),

-- The first few groups of every part form one queue. The others are only passed on.
assay_vacancy_queue as (
    select *, case when assay_rank < {{ parts }} then -1 else assay_hash % 256 end as assay_queue,
        case when assay_rank < {{ parts }} and assay_rank < assay_in_part and assay_movable then 1 else 0 end as assay_spare
    from assay_vacancy_ranks cross join assay_group_totals
),

-- The turn of each spare group, and the parts that are empty.
assay_vacancy_turns as (
    select *, sum(assay_spare) over (partition by assay_queue order by {{ smallest }} rows unbounded preceding) - 1 as assay_point,
        {{ assay._each_part(parts, 'least(assay_due_#, min(case when assay_part = # then 0 else 1 end) over assay_queued) as assay_need_#') }}
    from assay_vacancy_queue
    window assay_queued as (partition by assay_queue)
)
{%- endset -%}
{%- set select -%}
select assay_number, case when assay_spare = 1 and assay_point < {{ assay._each_part(parts, 'assay_need_#', ' + ') }}
        then {{ assay._part_at_point(parts) }} else assay_part end as assay_part
    from assay_vacancy_turns
{%- endset -%}
{{ assay._chain(steps, 'The part of each group.', 'assay_group_parts', select) }}
{%- endmacro %}
