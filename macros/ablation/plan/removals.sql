{# The rows that each version removes in each repeat, or corrupts or repairs: version, repeat, assay_row. #}
{% macro _ablation_removals(pool, flags, versions, study) -%}
select assay_versions.version, repeat, assay_row
from {{ versions }} as assay_versions
join {{ flags }} as assay_flags on assay_flags.version = assay_versions.flagged
cross join ({{ assay._repeat_rows(study) }}) as assay_repeats
where note is null
union all
select version, repeat, assay_row
from ({{ assay._ablation_draws(pool, flags, versions, study) }}) as assay_draws
{%- endmacro %}


{# The random rows of each control and injection. All draws of a repeat take rows in one order, so a
   single pass serves them all. #}
{% macro _ablation_draws(pool, flags, versions, study, repeats=none) -%}
{%- set partition = ['assay_without', 'assay_repeat', 'assay_part'] -%}
-- The versions that draw. Those that leave out the same rows share a number, assay_without.
with assay_drawing as (
    select version, n_drawn, mix_of, case when drawn_without = '' then 0 else dense_rank() over (order by drawn_without) end as assay_without,
        drawn_without
    from {{ versions }}
    where note is null and n_drawn > 0
),

-- The salt of each repeat.
assay_repeats as (
    {{ assay._repeat_rows(study, repeats) }}
),

-- The rows from which each kind of draw may take.
assay_eligible as {{ assay._not_materialized() }} (
    select 0 as assay_without, assay_row, assay_number, assay_stratum as assay_part
    from {{ pool }}
    {%- if study.ablation.injects or study.ablation.variants | selectattr('against', 'eq', 'all') | list %}
    union all
    select assay_without, assay_row, assay_number, assay_stratum
    from {{ pool }} as assay_pool
    cross join (select distinct assay_without, drawn_without from assay_drawing where assay_without > 0) as assay_exclusions
    where not exists (
        select 1 from {{ flags }} as assay_flags
        where assay_flags.version = assay_exclusions.drawn_without and assay_flags.assay_row = assay_pool.assay_row)
    {%- endif %}
),

-- How many of them are in each stratum.
assay_part_sizes as {{ assay._materialized() }} (
    select assay_without, assay_part, count(*) as assay_size from assay_eligible group by 1, 2
),

-- Each total that is shared among the strata.
assay_to_share as (
    select version as assay_version, assay_without, repeat as assay_repeat, assay_salt, assay_part,
        {{ assay._text('assay_part') }} as assay_stratum, assay_size, n_drawn as assay_total
    from assay_drawing
    join assay_part_sizes using (assay_without)
    cross join assay_repeats
    where mix_of is null
),

-- The rows that each draw takes from each stratum.
assay_draw_quotas as {{ assay._materialized() }} (
    select assay_version, {{ partition | join(', ') }}, assay_quota
    from ({{ assay._largest_remainder('assay_to_share', ['assay_version', 'assay_repeat'], 'assay_salt') }}) as assay_shared
    where assay_quota > 0
    {%- if study.ablation.control.kind == 'matched' %}
    union all
    select assay_version, assay_without, repeat, assay_part, assay_quota
    from (
        select assay_drawing.version as assay_version, assay_drawing.assay_without, assay_part, count(*) as assay_quota
        from assay_drawing
        join {{ flags }} as assay_flags on assay_flags.version = assay_drawing.mix_of
        join assay_eligible on assay_eligible.assay_row = assay_flags.assay_row and assay_eligible.assay_without = assay_drawing.assay_without
        group by 1, 2, 3
    ) as assay_matched
    cross join assay_repeats
    {%- endif %}
),

-- Only rows with a hash under this bound can be drawn. It lies ten standard deviations past the largest
-- quota, so that too few rows fall under it less than once in 10^12 strata; the last step makes sure.
assay_bounds as {{ assay._materialized() }} (
    select assay_without, assay_part, {{ assay._bigint('4294967296e0 * least(1, (most + 10 * sqrt(most) + 50) / assay_size)') }} as assay_bound
    from (select assay_without, assay_part, {{ assay._double('max(assay_quota)') }} as most from assay_draw_quotas group by 1, 2) as assay_largest
    join assay_part_sizes using (assay_without, assay_part)
),

-- The rows under the bound, with their hash in each repeat.
assay_hashed as {{ assay._materialized() }} (
    select {{ partition | join(', ') }}, assay_row, assay_number, assay_hash
    from (
        select assay_without, repeat as assay_repeat, assay_part, assay_row, assay_number,
            {{ assay._draw_hash('assay_number', 'assay_salt') }} as assay_hash
        from assay_eligible
        cross join assay_repeats
    ) as assay_all_hashed
    join assay_bounds using (assay_without, assay_part)
    where assay_hash <= assay_bound and assay_hash <= (select max(assay_bound) from assay_bounds)
),

-- The last row that each draw takes.
assay_draw_cuts as {{ assay._materialized() }} (
    select * from ({{ assay._cut_points('assay_hashed', 'assay_draw_quotas', partition) }}) as assay_found
    where case when assay_cut_hash >= 0 or assay_cut_hash is null then 1
        else {{ assay._fail([study.place ~ ': the keys do not spread evenly under this seed. Use another.']) }} end = 1
)

select assay_version as version, assay_repeat as repeat, assay_row
from assay_hashed
join assay_draw_cuts using ({{ partition | join(', ') }})
where {{ assay._within_cut('assay_hash', 'assay_number', 'assay_cut_hash', 'assay_cut_number') }}
{%- endmacro %}
