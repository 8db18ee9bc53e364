{# Mends what placing each stratum by itself leaves wrong, and ends in assay_group_parts (assay_number, assay_part). #}
{% macro _group_repair_steps(request, placed) %}
{%- set parts = request.labels | length -%}
{%- set quota = 'case assay_part ' ~ assay._each_part(parts, 'when # then assay_quota_#', ' ') ~ ' end' -%}
{%- set smallest = 'assay_group_size, assay_hash, assay_number' -%}
assay_group_dues as {{ assay._materialized() }} (
    select assay_part as assay_due_part, {{ assay._bigint('sum(' ~ quota ~ ')') }} as assay_due
    from assay_draw_quotas cross join (values {{ assay._each_part(parts, '(#)') }}) as assay_parts (assay_part)
    group by assay_part
),

assay_group_moves as (
    {{ assay._resolved_apart(assay._group_moves(request, placed, quota, smallest)) }}
),

assay_group_balanced as {{ assay._materialized() }} (
    select assay_groups.assay_number, assay_hash, assay_group_size, assay_movable, coalesce(assay_new_part, assay_part) as assay_part
    from {{ placed }} as assay_groups
    left join assay_group_moves on assay_group_moves.assay_number = assay_groups.assay_number
    where assay_home
),

assay_group_fills as (
    {{ assay._resolved_apart(assay._group_fills(parts, smallest)) }}
),

assay_group_parts as (
    select assay_group_balanced.assay_number, coalesce(assay_new_part, assay_part) as assay_part
    from assay_group_balanced
    left join assay_group_fills on assay_group_fills.assay_number = assay_group_balanced.assay_number
)
{%- endmacro %}


{# Rounding in many small strata can add up. So an overfull part gives up groups, at most the smallest
   one of each stratum, first from the strata that it holds too much of. They are laid on a line, which
   is cut in proportion to what the other parts lack. #}
{% macro _group_moves(request, placed, quota, smallest) %}
{%- set cell = 'partition by ' ~ request.columns | join(', ') ~ ', assay_part' -%}
{%- set parts = request.labels | length -%}
with assay_cells as (
        select *, {{ assay._bigint('coalesce(sum(assay_held) over (partition by assay_due_part), 0)') }} - assay_due as assay_surplus
        from assay_group_dues
        left join (
            select assay_number, assay_hash, assay_group_size, assay_part, assay_home and assay_movable as assay_free, {{ quota }} as assay_owed,
                sum(assay_count) over ({{ cell }}) as assay_held,
                row_number() over ({{ cell }} order by assay_home and assay_movable desc, {{ smallest }}) as assay_rank
            from {{ placed }}
        ) as assay_ranked on assay_part = assay_due_part and assay_rank = 1
    ),

    assay_offers as (
        select *, sum(assay_group_size) over (partition by assay_part
            order by {{ assay._double('assay_held - assay_owed') }} / assay_group_size desc, {{ smallest }} rows unbounded preceding) as assay_offered
        from (
            select *, max(-assay_surplus) over () as assay_greatest_need,
                {{ assay._each_part(parts, 'max(case when assay_due_part = # then greatest(-assay_surplus, 0) end) over () as assay_need_#', ',\n                ') }}
            from assay_cells
        ) as assay_needs
        where assay_free and assay_held > assay_owed and assay_group_size < assay_surplus + assay_greatest_need
    ),

    assay_moving as (
        select *,
            {{ assay._bigint('2 * sum(assay_group_size) over (order by assay_hash, assay_number rows unbounded preceding)') }} - assay_group_size as assay_middle,
            {{ assay._bigint('2 * sum(assay_group_size) over ()') }} as assay_line
        from assay_offers
        where 2 * assay_offered - assay_group_size < 2 * assay_surplus
    )

    select assay_number, {{ assay._part_at_point(parts) }} as assay_new_part
    from (
        select *, {{ assay._scaled('assay_middle', assay._each_part(parts, 'assay_need_#', ' + '), 'assay_line') }} as assay_point from assay_moving
    ) as assay_points
{%- endmacro %}


{# Each part that is still empty takes the smallest group that another can spare. Vacancies and spare
   groups queue apart, and meet by their turn. #}
{% macro _group_fills(parts, smallest) -%}
select assay_number, max(case when assay_part is null then assay_due_part end) over (partition by assay_turn) as assay_new_part
    from (
        select *, row_number() over (partition by assay_part is null order by {{ smallest }}, assay_due_part) as assay_turn
        from assay_group_dues
        left join (
            select *, row_number() over (partition by assay_part order by assay_movable desc, {{ smallest }}) as assay_rank,
                count(*) over (partition by assay_part) as assay_groups
            from assay_group_balanced
        ) as assay_ranked on assay_part = assay_due_part and assay_rank < {{ parts }}
        where (assay_part is null and assay_due > 0) or (assay_movable and assay_rank < assay_groups)
    ) as assay_queues
{%- endmacro %}
