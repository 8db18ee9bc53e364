{# CTEs from assay_significant that end in assay_distinct, without the slices that only repeat another. Windows stand in for
   joins of the slices to themselves, for which Spark and Trino would search the table again. #}
{% macro _slice_pruning(depth, has_means) -%}
{%- set slots = range(1, depth + 1) | list -%}
{%- set ranges = assay._numbered('assay_range', slots) -%}
{%- set own = 'partition by assay_family, ' ~ ranges | join(', ') -%}
{%- set kept = ['assay_family', 'assay_is_rate'] + ranges + ['assay_z', 'p_adjusted', 'assay_tests', 'assay_rows', 'assay_n', 'assay_mean', 'assay_rest']
    + (['assay_standard_error', 'assay_skewness'] if has_means else []) -%}
{%- set kept = kept | batch(7) | map('join', ', ') | join(',\n        ') -%}
{%- if depth > 1 -%}
-- Each slice for itself, and for each simpler slice that holds it. The bits of assay_use say which of its ranges stay
assay_simplified as (
    select *, assay_use = {{ 2 ** depth - 1 }} as assay_is_own,
        case when assay_use = {{ 2 ** depth - 1 }} and assay_range_2 = 0 then assay_range_1 % 100 else 0 end as assay_width
    from assay_significant
    cross join {{ assay._listed_numbers(range(1, 2 ** depth), 'assay_use') }}
    where assay_use = {{ 2 ** depth - 1 }}{% for slot in slots[1:] %} or (assay_range_{{ slot }} > 0 and assay_use < {{ 2 ** slot - 1 }}){% endfor %}
),

-- The name under which they meet. A lone range also answers for every narrower one within it
assay_meeting as (
    select assay_simplified.*, assay_skip + assay_trim as assay_narrowing, concat_ws(','{% for slot in slots %},
        case when assay_range_{{ slot }} > 0 and assay_use % {{ 2 ** slot }} >= {{ 2 ** (slot - 1) }}
            then {{ assay._text('assay_range_' ~ slot ~ (' + 99 * assay_skip - assay_trim' if loop.first else '')) }} end
        {%- endfor %}) as assay_holder
    from assay_simplified
    join {{ assay._listed_numbers(range(assay._most_cuts() + 1), 'assay_skip') }} on assay_skip <= assay_width
    join {{ assay._listed_numbers(range(assay._most_cuts() + 1), 'assay_trim') }} on assay_trim <= assay_width - assay_skip
),

-- The sums of the narrowest significant slice that is simpler and holds it, if there is one
assay_with_holders as (
    select *
        {%- for sum in ['n', 's1'] + (['s2'] if has_means else []) %},
        first_value(case when assay_is_own then assay_{{ sum }} end) over assay_holders as assay_holder_{{ sum }}
        {%- endfor %}
    from assay_meeting
    window assay_holders as (partition by assay_family, assay_holder order by assay_is_own desc, assay_narrowing, assay_range_1)
),

{{ assay._slice_contrast('assay_with_holders', 'assay_inner', 'assay_holder', has_means) }},

-- A slice is explained unless it is clearly worse than the rest of the simpler one, allowing for every way to narrow that
assay_unexplained as (
    select {{ kept }}
    from (
        select *, max(case when assay_is_own or assay_holder_n is null then 0
            when assay_singles * {{ assay._normal_tails('assay_inner_z') }} < 0.05e0 then 0 else 1 end)
            over ({{ own }}) as assay_explained
        from assay_inner
    ) as assay_judged
    where assay_is_own and assay_narrowing = 0 and assay_explained = 0
),

{% endif -%}
-- Each slice in each cell that it covers, with its rank among the slices that cover that cell
assay_covering as (
    select {{ kept }}, {{ assay._numbered('assay_step', slots) | join(' + ') }} as assay_steps,
        row_number() over (partition by assay_family
            {%- for range in ranges %}, {{ assay._whole_division(range, 100) }} + assay_step_{{ loop.index }}{% endfor %}
            order by floor(assay_z * 1e6) desc, {{ ranges | join(', ') }}) as assay_cell_rank
    from {{ 'assay_unexplained' if depth > 1 else 'assay_significant' }}
    {%- for slot in slots %}
    join {{ assay._listed_numbers(range(assay._most_cuts() + 1), 'assay_step_' ~ slot) }}
        on assay_step_{{ slot }} <= assay_range_{{ slot }} % 100
    {%- endfor %}
),

-- Of overlapping ranges of the same columns, only the strongest
assay_distinct as (
    select {{ kept }}
    from (select *, max(assay_cell_rank) over ({{ own }}) as assay_worst_rank from assay_covering) as assay_compared
    where assay_steps = 0 and assay_worst_rank = 1
)
{%- endmacro %}
