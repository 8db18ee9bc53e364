{# The rows that each version removes in each repeat, or for an injection corrupts: version, repeat, assay_row. #}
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
   single pass finds where each of them ends. #}
{% macro _ablation_draws(pool, flags, versions, study, repeats=none) -%}
{%- set partition = ['assay_without', 'assay_repeat', 'assay_part'] -%}
{%- set same = [] -%}
{%- for column in partition %}{% do same.append('assay_cuts.' ~ column ~ ' = assay_hashed.' ~ column) %}{% endfor -%}
with assay_drawing as (
    select version, n_drawn, drawn_without as assay_without, mix_of
    from {{ versions }}
    where note is null and n_drawn > 0
),

assay_repeats as (
    {{ assay._repeat_rows(study, repeats) }}
),

assay_eligible as {{ assay._not_materialized() }} (
    select {{ assay._text("''") }} as assay_without, assay_row, assay_number, assay_stratum as assay_part
    from {{ pool }}
    {%- if study.ablation.injects or study.ablation.variants | selectattr('tested') | list %}
    union all
    select assay_without, assay_row, assay_number, assay_stratum
    from {{ pool }} as assay_pool
    cross join (select distinct assay_without from assay_drawing where assay_without <> '') as assay_exclusions
    where not exists (
        select 1 from {{ flags }} as assay_flags
        where assay_flags.version = assay_exclusions.assay_without and assay_flags.assay_row = assay_pool.assay_row)
    {%- endif %}
),

assay_to_share as (
    select version as assay_version, assay_drawing.assay_without, repeat as assay_repeat, assay_salt, assay_part,
        {{ assay._text('assay_part') }} as assay_stratum, assay_size, n_drawn as assay_total
    from assay_drawing
    join (select assay_without, assay_part, count(*) as assay_size from assay_eligible group by 1, 2) as assay_sizes
        on assay_sizes.assay_without = assay_drawing.assay_without
    cross join assay_repeats
    where mix_of is null
),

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

assay_hashed as {{ assay._not_materialized() }} (
    select assay_without, repeat as assay_repeat, assay_part, assay_row, assay_number,
        {{ assay._draw_hash('assay_number', 'assay_salt') }} as assay_hash
    from assay_eligible
    cross join assay_repeats
),

assay_draw_cuts as {{ assay._materialized() }} (
    {{ assay._cut_points('assay_hashed', 'assay_draw_quotas', partition) }}
)

select assay_version as version, assay_cuts.assay_repeat as repeat, assay_row
from assay_hashed
join assay_draw_cuts as assay_cuts on {{ same | join(' and ') }}
where assay_hash <= (select max(assay_cut_hash) from assay_draw_cuts)
    and {{ assay._within_cut('assay_hash', 'assay_number', 'assay_cut_hash', 'assay_cut_number') }}
{%- endmacro %}
