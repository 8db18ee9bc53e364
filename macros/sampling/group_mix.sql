{# Where groups mix cells, placing them by one cell leaves the others uneven. Rounds of moves then lower a cost: the sum,
   over cells and parts, of (rows - quota)^2 / the cell's size, and a penalty where a part lacks a cell altogether.

   In a round, each group considers one other part. The moves that would lower the cost form a queue, the best for their
   size first. A move is made if it still lowers the cost after all those ahead of it, so together they do not overshoot.
   Costs are whole numbers, since a sum of floats would depend on the order of the rows.

   A part's size is one more cell, with no number. At first it has a negative weight: an error in size is also an error
   in every stratum, and would otherwise block the moves in and out that change a part's mix. The last rounds restore it. #}
{% macro _mix_move_steps(request, placed) %}
{%- set parts = request.parts | length -%}
{%- set quotas = assay._each_part(parts, 'assay_quota_#') -%}
{%- set rounds = 12 if request.labels else 9 -%}
{%- set steps -%}
-- Only the first groups of each tier may move, which bounds the work.
-- A group also counts once towards the size of its part.
assay_mix_members as (
    select case when assay_movable and assay_turn <= {{ 5000 if request.grouped else 1000 }} then assay_placed.assay_number end as assay_number,
        assay_placed.assay_hash, assay_part,
        case when assay_whole = 0 then assay_cells.assay_cell end as assay_cell,
        case when assay_whole = 0 then assay_count else assay_placed.assay_group_size end as assay_count,
        case when assay_whole = 0 then assay_size else assay_rows end as assay_size,
        {{ assay._each_part(parts, 'case when assay_whole = 0 then assay_cells.assay_quota_# else assay_due_# end as assay_quota_#') }},
        assay_strata, {{ assay._bigint('40000000 + ' ~ assay._whole_division('80000000 * assay_rows', 'assay_groups * assay_groups')) }} as assay_penalty
    from assay_group_cells as assay_cells
    join {{ placed }} as assay_placed on assay_placed.assay_number = assay_cells.assay_number
    cross join (values (0), (1)) as assay_copies (assay_whole)
    cross join assay_group_totals
    cross join assay_group_kinds
    where assay_mixed and (assay_whole = 0 or assay_leads)
),

-- The groups that may not move are counted together.
assay_mix_counts as (
    select assay_number, assay_cell, assay_part, assay_strata, assay_penalty,
        {{ quotas }},
        min(assay_hash) as assay_hash, {{ assay._bigint('sum(assay_count)') }} as assay_count, {{ assay._double(10000000) }} / assay_size as assay_weight
    from assay_mix_members
    group by assay_number, assay_cell, assay_part, assay_strata, assay_penalty, assay_size,
        {{ quotas }}
),

-- The weights of the cells in the early and the late rounds, and the size of each group by those weights.
assay_mix_0 as {{ assay._materialized() }} (
    select *,
        assay_weight * case when assay_cell is null then {{ 0 if request.labels else assay._literal(-0.75) }} else 1 end as assay_early,
        assay_weight * case when assay_cell is null then assay_strata else 1 end as assay_late,
        sqrt({{ assay._double('1 + sum(case when assay_cell is null then 0\n            else '
            ~ assay._bigint('ceil(assay_weight * assay_count * assay_count)') ~ ' end) over (partition by assay_number)') }}) as assay_norm
    from assay_mix_counts
)
{%- for round in range(1, rounds + 1) %},

{{ assay._mix_round_steps(parts, round, 'assay_late' if round > rounds - 2 else 'assay_early', parts > 2 and round > rounds - 3) }}
{%- endfor %}
{%- endset -%}
{{ assay._chain(steps, 'The moves that even out the mix.', 'assay_mix_moves',
    'select assay_number, assay_part as assay_new_part from assay_mix_' ~ rounds ~ ' where assay_cell is null') }}
{%- endmacro %}


{# With `seeking`, a group considers a part that lacks one of its cells, if there is one. #}
{% macro _mix_round_steps(parts, round, weight, seeking) %}
{%- set next = '(assay_part + (assay_hash + ' ~ round ~ ') % ' ~ (parts - 1) ~ ') % ' ~ parts ~ ' + 1' -%}
{%- set steps -%}
{%- if seeking -%}
-- Round {{ round }}: a part that lacks this cell, if the group is not the last of it in its own part. The part is the low byte.
assay_mix_lacking_{{ round }} as (
    select *, case when sum(assay_count) over (partition by assay_cell, assay_part) > assay_count then greatest(
        {{ assay._each_part(parts, 'case when assay_quota_# > 0 and max(case when assay_part = # then 1 else 0 end) over (partition by assay_cell) = 0\n'
            ~ '            then (assay_hash + #) % ' ~ parts ~ ' * 256 + # else 0 end') }}) end as assay_lacking
    from assay_mix_{{ round - 1 }}
),

{% endif -%}
-- Round {{ round }}: the part that each group considers.
assay_mix_choices_{{ round }} as (
    select *, {% if seeking %}coalesce(nullif(max(assay_lacking) over (partition by assay_number) % 256, 0),
        {{ next }}){% else %}{{ next }}{% endif %} as assay_choice
    from assay_mix_{{ 'lacking_' ~ round if seeking else round - 1 }}
),

-- A move has two sides: rows leave one part (-1) and enter another (1).
assay_mix_sides_{{ round }} as (
    select *, assay_side * assay_count as assay_step, case assay_side when 1 then assay_choice else assay_part end as assay_at
    from assay_mix_choices_{{ round }} cross join (values (-1), (1)) as assay_sides (assay_side)
),

-- What the part on each side holds of the cell, and what it is due.
assay_mix_held_{{ round }} as (
    select *, {{ assay._of_part(parts, 'assay_quota', 'assay_at') }} as assay_due,
        {{ assay._bigint('sum(case when assay_side < 0 then assay_count else 0 end) over (partition by assay_cell, assay_at)') }} as assay_held
    from assay_mix_sides_{{ round }}
),

-- The change in cost if this were the only move.
assay_mix_alone_{{ round }} as (
    select *, case when assay_number is null then 0 else {{ assay._move_cost(weight, 'assay_held') }} end as assay_alone
    from assay_mix_held_{{ round }}
),

-- What the part would hold after the moves ahead of this one that go the same way.
assay_mix_queue_{{ round }} as (
    select *, assay_held - assay_step + {{ assay._bigint('sum(assay_step) over (partition by assay_cell, assay_at, assay_side\n        order by '
        ~ assay._double('assay_alone') ~ ' / assay_norm, assay_hash, assay_number rows unbounded preceding)') }} as assay_ahead
    from assay_mix_alone_{{ round }}
    where assay_alone < 0 or assay_side < 0
),

-- The change in cost after those moves.
assay_mix_queued_{{ round }} as (
    select *, {{ assay._move_cost(weight, 'assay_ahead') }} as assay_queued
    from assay_mix_queue_{{ round }}
)
{%- endset -%}
{%- set select -%}
select assay_number, assay_hash, assay_cell, assay_count, assay_early, assay_late, assay_norm, assay_penalty,
        {{ assay._each_part(parts, 'assay_quota_#') }},
        case when assay_alone < 0 and assay_queued < 0 then assay_choice else assay_part end as assay_part
    from assay_mix_queued_{{ round }}
    {#- Unlike `< 0`, this keeps PostgreSQL from expecting fewer rows with each round, and joining them by nested loop. #}
    where assay_side <> 1
{%- endset -%}
{{ assay._chain(steps, 'The moves that still lower the cost are made.', 'assay_mix_' ~ round, select, assay._materialized()) }}
{%- endmacro %}


{# What a group's move adds to the cost, where each part holds `held` before it. #}
{% macro _move_cost(weight, held) -%}
sum(
        {{ assay._bigint('ceil(' ~ weight ~ ' * assay_step * (2 * (' ~ held ~ ' - assay_due) + assay_step))') }}
        + case when assay_due = 0 then 0 when {{ held }} = 0 then -assay_penalty when {{ held }} + assay_step = 0 then assay_penalty else 0 end
        ) over (partition by assay_number)
{%- endmacro %}
