{# Places whole groups. A group belongs to its commonest stratum. A stratum's groups are placed in tiers,
   from the largest to the smallest, so that each tier makes up for the rounding of those before it. A
   tier is laid on a line in draw order, the line is cut in proportion to the rows that each part still
   needs, and a group goes where its middle falls.

   The state is one row per group and stratum, so a group's rows in other strata count towards those
   strata's quotas. Each step reads the one before it once, because Spark copies a CTE into every use. #}
{% macro _group_steps(request) %}
{%- set columns = request.columns | join(', ') -%}
{%- set parts = request.labels | length -%}
{%- set state = columns ~ ', assay_number, assay_hash, assay_count, assay_group_size, assay_home, assay_movable, assay_first_part, '
    ~ assay._each_part(parts, 'assay_quota_#') -%}
{#- A tier ends where the groups that are smaller hold less than one in so many of the stratum's rows. -#}
{%- set tiers = [2, 8, 64] -%}
assay_draw_members as {{ assay._materialized() }} (
    select {{ columns }}, assay_number, count(*) as assay_count
    from assay_draw_rows
    group by {{ columns }}, assay_number
),

{{ assay._quota_steps(request, 'assay_draw_members') }},

{% if request.previous %}{{ assay._previous_step(request) }},

{% endif -%}
assay_group_members as (
    select assay_draw_quotas.*, assay_number, assay_count, {{ assay._row_hash(request) }} as assay_hash,
        {{ 'assay_old_part' if request.previous else 'cast(null as integer)' }} as assay_part
    from assay_draw_members
    join assay_draw_quotas on {{ assay._same(request.columns, 'assay_draw_members', 'assay_draw_quotas') }}
    {%- if request.previous %}
    left join assay_draw_previous on assay_old_number = assay_number
    {%- endif %}
),

assay_group_homes as (
    select *, assay_part is null as assay_movable,
        {{ assay._stratum_order(assay._salt(request.macro ~ ' groups', request.seed)) }} % {{ parts }} + 1 as assay_first_part,
        {{ assay._bigint('sum(assay_count) over (partition by assay_number)') }} as assay_group_size,
        row_number() over (partition by assay_number order by assay_count desc, {{ assay._stratum_order('assay_hash') }}) = 1 as assay_home
    from assay_group_members
),

assay_group_tiers as (
    select {{ state }}, assay_part, case when not (assay_home and assay_movable) then null
        {%- for tier in tiers %}
        when assay_up_to * {{ tier }} > assay_all then {{ loop.index }}
        {%- endfor %} else {{ tiers | length + 1 }} end as assay_tier
    from (
        select *,
            sum(case when assay_home and assay_movable then assay_group_size end) over (partition by {{ columns }} order by assay_group_size) as assay_up_to,
            sum(case when assay_home and assay_movable then assay_group_size end) over (partition by {{ columns }}) as assay_all
        from assay_group_homes
    ) as assay_sized
),

{{ assay._line_steps(request) }},
{% for tier in range(1, tiers | length + 2) %}
assay_group_tier_{{ tier }} as {{ assay._materialized() }} (
    {{ assay._resolved_apart(assay._place_tier(request, tier, state ~ ', assay_tier, assay_middle, assay_line')) }}
),
{% endfor %}
{{ assay._group_repair_steps(request, 'assay_group_tier_' ~ (tiers | length + 1)) }},

assay_draw_placed as (
    select assay_whole_row, assay_part
    from assay_draw_rows
    join assay_group_parts on assay_group_parts.assay_number = assay_draw_rows.assay_number
)
{%- endmacro %}


{# Lays each tier on its line, and ends in assay_group_tier_0 with twice each group's middle and twice
   the line's length. Groups are sorted by how many more rows of other strata they hold than is usual
   for their size. Each run of them is shuffled and spread over the line, so every stretch has the same mix. #}
{% macro _line_steps(request) %}
{%- set tier = 'partition by ' ~ request.columns | join(', ') ~ ', assay_tier' -%}
{%- set run = request.labels | length if request.macro == 'folds' else 10 -%}
assay_group_runs as (
    select *, {{ assay._whole_division('row_number() over (' ~ tier ~ ' order by assay_purity, assay_hash, assay_number) - 1', run) }} as assay_run
    from (
        select *, {{ assay._double('assay_count') }} * {{ assay._double('sum(assay_group_size) over (' ~ tier ~ ')') }}
            - {{ assay._double('assay_group_size') }} * {{ assay._double('sum(assay_count) over (' ~ tier ~ ')') }} as assay_purity
        from assay_group_tiers
    ) as assay_compared
),

assay_group_spread as (
    select *, {{ assay._whole_division('(row_number() over (' ~ tier ~ ', assay_run order by assay_hash % 65536, assay_number) - 1) * 4294967296 + assay_hash',
        'count(*) over (' ~ tier ~ ', assay_run)') }} as assay_place
    from assay_group_runs
),

assay_group_tier_0 as (
    select *,
        {{ assay._bigint('2 * sum(assay_group_size) over (' ~ tier ~ ' order by assay_place, assay_number rows unbounded preceding)') }}
            - assay_group_size as assay_middle,
        {{ assay._bigint('2 * sum(assay_group_size) over (' ~ tier ~ ')') }} as assay_line
    from assay_group_spread
)
{%- endmacro %}


{# The line starts at a seeded part, or a stratum of one group would always fall in the middle part. #}
{% macro _place_tier(request, tier, state) %}
{%- set parts = request.labels | length -%}
{%- set needed = 'greatest(' ~ assay._each_part(parts, 'assay_need_#', ' + ') ~ ', 1)' -%}
select {{ state }}, coalesce(assay_part, max(case when assay_tier = {{ tier }} then {{ assay._part_at_point(parts) }} end) over (partition by assay_number)) as assay_part
    from (
        select *, ({{ assay._each_part(parts - 1, 'case when assay_first_part > # then assay_need_# else 0 end', ' + ') }}
            + {{ assay._scaled('assay_middle', needed, 'assay_line') }}) % {{ needed }} as assay_point
        from (
            select *,
                {{ assay._each_part(parts, 'greatest(assay_quota_# - ' ~ assay._bigint('sum(case when assay_part = # then assay_count else 0 end) over (partition by '
                    ~ request.columns | join(', ') ~ ')') ~ ', 0) as assay_need_#', ',\n                ') }}
            from assay_group_tier_{{ tier - 1 }}
        ) as assay_needs
    ) as assay_points
{%- endmacro %}


{# The part in whose stretch of a line assay_point lies, where each part has the length assay_need_1... #}
{% macro _part_at_point(parts) -%}
    case {%- for part in range(1, parts) %}
        when assay_point < {{ assay._each_part(part, 'assay_need_#', ' + ') }} then {{ part }}
    {%- endfor %} else {{ parts }} end
{%- endmacro %}
