{# Mends what placing each stratum by itself leaves wrong, and ends in assay_group_parts (assay_number, assay_part).

   Rounding in many small strata can add up. So an overfull part gives up groups, at most the smallest
   one of each stratum, first from the strata that it holds too much of, and they are dealt to the parts
   that are short. Then each part that is still empty takes the smallest group that another can spare. #}
{% macro _group_repair_steps(request, placed) %}
{%- set columns = request.columns | join(', ') -%}
{%- set parts = request.labels | length -%}
{%- set quota = 'case assay_part ' ~ assay._each_part(parts, 'when # then assay_quota_#', ' ') ~ ' end' -%}
{%- set smallest = 'assay_group_size, assay_hash, assay_number' -%}
assay_group_surplus as {{ assay._materialized() }} (
    select assay_part, {{ assay._bigint('sum(assay_held) - sum(assay_owed)') }} as assay_surplus, sum(assay_owed) as assay_owed
    from (
        select assay_part, assay_count as assay_held, 0 as assay_owed from {{ placed }}
        union all
        select assay_part, 0, {{ quota }}
        from assay_draw_quotas cross join (values {{ assay._each_part(parts, '(#)') }}) as assay_parts (assay_part)
    ) as assay_amounts
    group by assay_part
),

assay_group_shortages as {{ assay._materialized() }} (
    select assay_part, -assay_surplus as assay_short,
        {{ assay._bigint('sum(-assay_surplus) over (order by assay_part rows unbounded preceding)') }} as assay_through,
        {{ assay._bigint('sum(-assay_surplus) over ()') }} as assay_all
    from assay_group_surplus
    where assay_surplus < 0
),

assay_group_offers as (
    select assay_number, assay_hash, assay_group_size, assay_surplus, sum(assay_group_size) over (partition by assay_cells.assay_part
        order by {{ assay._double('assay_excess') }} / assay_group_size desc, {{ smallest }} rows unbounded preceding) as assay_offered
    from (
        select *, sum(assay_count) over (partition by {{ columns }}, assay_part) - {{ quota }} as assay_excess,
            row_number() over (partition by {{ columns }}, assay_part order by assay_home and assay_movable desc, {{ smallest }}) as assay_rank
        from {{ placed }}
    ) as assay_cells
    join assay_group_surplus on assay_group_surplus.assay_part = assay_cells.assay_part
    where assay_rank = 1 and assay_home and assay_movable and assay_excess > 0
        and assay_group_size < assay_surplus + (select max(assay_short) from assay_group_shortages)
),

assay_group_moves as (
    select assay_number, assay_part as assay_new_part
    from (
        select assay_number,
            2 * sum(assay_group_size) over (order by assay_hash, assay_number rows unbounded preceding) - assay_group_size as assay_middle,
            {{ assay._bigint('2 * sum(assay_group_size) over ()') }} as assay_line
        from assay_group_offers
        where 2 * assay_offered - assay_group_size < 2 * assay_surplus
    ) as assay_moving
    join assay_group_shortages
        on {{ assay._scaled('assay_middle', 'assay_all', 'assay_line') }} between assay_through - assay_short and assay_through - 1
),

assay_group_balanced as {{ assay._materialized() }} (
    select assay_groups.assay_number, assay_hash, assay_group_size, assay_movable, coalesce(assay_new_part, assay_part) as assay_part
    from {{ placed }} as assay_groups
    left join assay_group_moves on assay_group_moves.assay_number = assay_groups.assay_number
    where assay_home
),

assay_group_vacancies as (
    select assay_part as assay_new_part, row_number() over (order by assay_part) as assay_turn
    from assay_group_surplus
    where assay_owed > 0 and assay_part not in (select distinct assay_part from assay_group_balanced)
),

assay_group_spares as (
    select assay_number, row_number() over (order by {{ smallest }}) as assay_turn
    from (
        select *, row_number() over (partition by assay_part order by assay_movable desc, {{ smallest }}) as assay_rank,
            count(*) over (partition by assay_part) as assay_groups
        from assay_group_balanced
    ) as assay_ranked
    where assay_movable and assay_rank < least(assay_groups, {{ parts }})
),

assay_group_parts as (
    select assay_group_balanced.assay_number, coalesce(assay_new_part, assay_part) as assay_part
    from assay_group_balanced
    left join (
        select assay_number, assay_new_part
        from assay_group_spares join assay_group_vacancies on assay_group_vacancies.assay_turn = assay_group_spares.assay_turn
    ) as assay_fills on assay_fills.assay_number = assay_group_balanced.assay_number
)
{%- endmacro %}
