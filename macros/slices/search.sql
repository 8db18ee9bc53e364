{# CTEs that end in assay_slices: the slices in which assay_x is higher than in the other rows by more than chance.

   `rows` and `observed` name CTEs with the columns of _slice_values. The bins are cut from `rows`. `observed` has a row for each
   value to be searched, with assay_family (a whole number; each family is searched apart), assay_x (a double), assay_is_rate
   (then assay_x is 0 or 1) and, if `weighted`, assay_weight. `has_means` is false if all are rates, and `has_families` if the
   only family is 1. p_adjusted allows for all families, or for those that share the value of `pool`, which is SQL over assay_family.

   A slice has assay_family, assay_rank, stratum, grain, assay_condition, assay_rows, assay_n (their weight), assay_mean, assay_rest,
   assay_standard_error, assay_skewness, assay_tests (how many were searched), p_adjusted, and assay_range_1 to `depth`, 0 where unused. #}
{% macro _slice_search(rows, observed, columns, depth, min_n, has_means=true, weighted=false, has_families=true, pool=none) -%}
{%- set depth = [depth, columns | length] | min -%}
{%- set weight = 'assay_weight * ' if weighted else '' -%}
{%- set sums = {'assay_rows': 'count(*)', 'assay_s1': 'sum(' ~ weight ~ 'assay_clipped)'} -%}
{%- do sums.update({'assay_n': 'sum(assay_weight)'} if weighted else {}) -%}
{%- do sums.update({
    'assay_s2': 'sum(' ~ weight ~ 'assay_clipped * assay_clipped)', 'assay_m1': 'sum(' ~ weight ~ 'assay_standard)',
    'assay_m2': 'sum(' ~ weight ~ 'assay_standard * assay_standard)',
    'assay_m3': 'sum(' ~ weight ~ 'assay_standard * assay_standard * assay_standard)'} if has_means else {}) -%}
{{ assay._slice_bins(rows, columns, min_n) }},

{{ assay._slice_ranges(columns) }},

{{ assay._standardising_steps(observed, has_means) }},

-- The bins of each row
assay_binned as {{ assay._materialized() }} (
    select assay_family, assay_clipped{{ ', assay_standard' if has_means }}{{ ', assay_weight' if weighted }}
        {%- for column in columns %},
        {{ assay._slice_bin(column, loop.index) }} as assay_bin_{{ loop.index }}
        {%- endfor %}
    from assay_standardised
    cross join assay_borders
),

{{ assay._slice_sums(columns | length, depth, sums, has_families) }},

{{ assay._slice_tests(depth, min_n, sums, has_means, pool) }},

{{ assay._slice_pruning(depth, has_means) }},

-- The slices that remain, strongest first
assay_slices as (
    {%- set slots = range(1, depth + 1) %}
    select assay_distinct.*,
        row_number() over (partition by assay_family
            order by floor(assay_z * 1e6) desc{% for slot in slots %}, assay_range_{{ slot }}{% endfor %}) as assay_rank
        {%- for name, part, between in [('stratum', 'label', ', '), ('grain', 'name', ', '), ('assay_condition', 'condition', ' and ')] %},
        concat_ws('{{ between }}'{% for slot in slots %}, assay_part_{{ slot }}.assay_{{ part }}{% endfor %}) as {{ name }}
        {%- endfor %}
    from assay_distinct
    {%- for slot in slots %}
    left join assay_described as assay_part_{{ slot }} on assay_part_{{ slot }}.assay_range = assay_range_{{ slot }}
    {%- endfor %}
)
{%- endmacro %}


{# CTEs that end in assay_standardised: `observed`, with assay_x = assay_centre + assay_scale * assay_standard. The tests read
   assay_clipped, so that a few huge values neither make a slice nor hide one. A rate stays 0 or 1. #}
{% macro _standardising_steps(observed, has_means) -%}
{%- if has_means -%}
-- The mean and the spread of each family
assay_spreads as (
    {{ assay._with_group_values(observed, ['assay_family'], {'assay_average': 'avg(assay_x)', 'assay_sd': 'stddev_pop(assay_x)'}) }}
),

-- Values in standard deviations from the mean, and the same held within four. A spread that is only rounding counts as none
assay_standardised as {{ assay._not_materialized() }} (
    select *, greatest(-4, least(4, assay_standard)) as assay_clipped
    from (
        select *, case when assay_is_rate then 0 else assay_average end as assay_centre,
            case when assay_is_rate then 1 else assay_sd end as assay_scale,
            case when assay_is_rate then assay_x
                when abs(assay_x - assay_average) * 1e30 > assay_sd and assay_sd * 1e13 > abs(assay_average) then (assay_x - assay_average) / assay_sd
                else 0 end as assay_standard
        from assay_spreads
        {{- assay._computed_once() }}
    ) as assay_unclipped
)
{%- else -%}
-- Rates need no scaling
assay_standardised as {{ assay._not_materialized() }} (
    select *, 0 as assay_centre, 1 as assay_scale, assay_x as assay_clipped from {{ observed }}
)
{%- endif -%}
{%- endmacro %}
