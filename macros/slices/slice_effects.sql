{# The slices that a variant hurts: the columns of stratum_effects, and `condition`. `holdout` has assay_row and the table's
   columns, with their types. `found` may name a stored _ablation_slice_rows, which spares Spark and Trino repeating the search.

   The search knows only the noise of rows, and any removal moves the predictions of some slice together. So each slice that it
   finds then takes the test of a stratum, with the metric computed within it, and must pass that for the number searched too. #}
{% macro _ablation_slice_effects(scores, versions, holdout, study, found=none) -%}
{%- set groups = assay._holdout_groups(study) -%}
{%- set kept = ([study.ablation.target] if study.ablation.metrics else []) + ([study.ablation.weight] if study.ablation.weight else []) -%}
{%- set kept = assay._quoted_names((kept + groups) | unique) -%}
{%- set by_slice = dict(study, ablation=dict(study.ablation, by=['assay_slice'], holdout_is_stored=false)) -%}
{%- set table = assay._source(holdout, study.place) -%}
with
-- The rows of each slice that the search finds
assay_slice_rows as {{ assay._materialized() }} (
    {{ 'select * from ' ~ found if found else assay._ablation_slice_rows(scores, versions, holdout, study) }}
),

-- The slices themselves
assay_found as {{ assay._materialized() }} (
    select distinct assay_slice, 'assay_slice=' || {{ assay._text('assay_slice') }} as assay_label, assay_variant, assay_metric, assay_grain,
        assay_stratum, assay_condition, assay_tests, assay_search_p
    from assay_slice_rows
),

-- A holdout with a copy of each row for each of its slices. The rows of slice 0 have no scores, and only show which classes there are
assay_slice_holdout as {{ assay._materialized() }} (
    select assay_copy as assay_row, assay_slice{{ ([''] + kept) | join(', ') }}
    from {{ table }} as assay_table
    join assay_slice_rows on assay_slice_rows.assay_row = assay_table.assay_row
    union all
    select -1 - assay_row, 0{{ ([''] + kept) | join(', ') }} from {{ table }} as assay_table
),

-- The versions by which the variant of each slice is judged
assay_slice_versions as (
    select distinct assay_slice, assay_other.scored_as
    from assay_found
    join {{ versions }} as assay_own on assay_own.version = assay_variant
    join {{ versions }} as assay_other on assay_other.version in (
        assay_own.version, 'full', assay_own.tested, assay_own.control, assay_own.reference, assay_own.chance_from)
),

-- Their scores of those copies
assay_slice_scores as {{ assay._materialized() }} (
    select version, repeat, fold, metric, assay_copy as assay_row, value, label
    from assay_slice_rows
    join assay_slice_versions on assay_slice_versions.assay_slice = assay_slice_rows.assay_slice
    join {{ scores }} as assay_given on assay_given.assay_row = assay_slice_rows.assay_row and version = scored_as
    where metric in (assay_metric, 'prediction')
),

-- Each slice as a stratum
assay_slice_contrasts as (
    select assay_all.*
    from (
{{ assay._contrasts('assay_slice_scores', versions, 'assay_slice_holdout', by_slice, true) }}
    ) as assay_all
    join assay_found on assay_label = stratum and assay_metric = metric
),

-- The verdict of a stratum, and how far its effect is from none
assay_slice_verdicts as (
    select assay_verdicts.*, assay_found.*, case when se > abs(delta) / 40 then abs(delta) / se else 40 end as assay_z
    from (
{{ assay._verdicts('select * from assay_slice_contrasts', versions, by_slice, min_n=study.ablation.min_n) }}
    ) as assay_verdicts
    join assay_found on assay_label = stratum and assay_variant = variant
    where verdict = 'hurts'
),

-- The weakest of the three results counts
assay_slice_harms as (
    select variant, metric, assay_grain, assay_stratum, n, assay_condition, assay_slice,
        {{ assay._effect_columns() | replace(' p_adjusted,', '') }},
        greatest(p_adjusted, assay_search_p, assay_tests * {{ assay._normal_tails('assay_z') }}) as p_adjusted
    from assay_slice_verdicts
)

select variant, metric, assay_grain as grain, assay_stratum as stratum, n, {{ assay._effect_columns() }},
    assay_condition as {{ assay._identifier('condition') }}
from assay_slice_harms
where p_adjusted < 0.05e0
order by assay_slice
{%- endmacro %}


{# The slices in which a variant loses, and does worse than in the other rows: at most five for each variant and metric.
   There is a row for each of their rows, with assay_copy to number it. #}
{% macro _ablation_slice_rows(scores, versions, holdout, study) -%}
{%- set ablation = study.ablation -%}
{%- set types = assay._column_types(holdout) -%}
{%- set taken = ['assay_row'] + assay._columns(study.key, study.place, 'key') + ([ablation.weight] if ablation.weight else []) -%}
{%- set over = none if ablation.slices is boolean else ablation.slices -%}
{%- set columns = assay._slice_columns(over, types, taken, study.place, 'slices') -%}
{%- set holdout = assay._source(holdout, study.place) -%}
{%- set slots = range(1, [2, columns | length] | min + 1) | list -%}
{%- set unstored = dict(study, ablation=dict(ablation, holdout_is_stored=false)) -%}
with
-- The columns to search
assay_features as {{ assay._materialized() }} (
    select assay_row, {{- assay._slice_values(columns) }}
    from {{ holdout }} as assay_table
),

-- What each variant loses in each row. A family is a variant and a metric, and its number divided by 10,000 stands for the metric
assay_losses as {{ assay._materialized() }} (
    select variant, metric, assay_row, -assay_direction * change as assay_x,
        10000 * dense_rank() over (order by {{ assay._sorted_text('metric') }}) + place as assay_family
    from (
        select assay_changed.*, place, {{ assay._direction(study) }} as assay_direction
        from (
{{ assay._row_changes(scores, versions, holdout, unstored) }}
        ) as assay_changed
        join {{ versions }} as assay_versions on assay_versions.version = variant
    ) as assay_directed
    where assay_direction is not null
),

-- The losses beside the columns
assay_observed as {{ assay._not_materialized() }} (
    select assay_features.*, assay_family, assay_x, false as assay_is_rate
    from assay_losses
    join assay_features on assay_features.assay_row = assay_losses.assay_row
),

{{ assay._slice_search('assay_features', 'assay_observed', columns, 2, [ablation.min_n, 2] | max, pool=assay._whole_division('assay_family', 10000)) }},

-- The strongest slices that lose
assay_losing as (
    select *, row_number() over (order by assay_family, assay_rank) as assay_slice
    from (
        select *, row_number() over (partition by assay_family order by assay_rank) as assay_losing_rank from assay_slices where assay_mean > 0
    ) as assay_ranked
    where assay_losing_rank <= 5
),

-- The bins of each scored row
assay_row_bins as (
    select assay_row
        {%- for column in columns %},
        {{ assay._slice_bin(column, loop.index) }} as assay_bin_{{ loop.index }}
        {%- endfor %}
    from assay_features
    cross join assay_borders
    {{- assay._computed_once() }}
)

select assay_slice, assay_row, row_number() over (order by assay_slice, assay_row) as assay_copy, variant as assay_variant, metric as assay_metric,
    grain as assay_grain, stratum as assay_stratum, assay_condition, assay_tests, p_adjusted as assay_search_p
from assay_losing
join (select distinct assay_family, variant, metric from assay_losses) as assay_families on assay_families.assay_family = assay_losing.assay_family
cross join assay_row_bins
{%- for slot in slots %}
{{ 'where' if loop.first else '    and' }} case {{ assay._whole_division('assay_range_' ~ slot, 1000000) }}
    {%- for column in columns %}
        when {{ loop.index }} then assay_bin_{{ loop.index }}
    {%- endfor %}
        else 0 end - {{ assay._whole_division('assay_range_' ~ slot, 100) }} between 0 and assay_range_{{ slot }} % 100
{%- endfor %}
{%- endmacro %}
