{# How far a slice stands above the other rows of a whole, as a normal deviate.

   A rate takes the likelihood ratio test of a 2 by 2 table, with Yates's correction, which is near Fisher's exact test.
   A mean takes the same test on a stand-in with two values, which has its variance and the reach of its upper tail. Unlike the
   normal curve, that allows for a small slice that holds a few large values by chance. A mean must also pass Welch's test, since
   a slice may vary more than the rest and be no worse. #}

{# CTEs from `source` that end in `name`, which adds the column `name`_z. A row of `source` has assay_is_rate, assay_upper (the share
   of the stand-in at its higher value), and for the slice and for its `whole` the columns _n, _s1 and, with means, _s2. #}
{% macro _slice_contrast(source, name, whole, has_means) -%}
{%- set total, sum, squares = whole ~ '_n', whole ~ '_s1', whole ~ '_s2' -%}
{%- set others, share, excess = name ~ '_others', name ~ '_share', name ~ '_excess' -%}
-- The 2 by 2 table: the share of high values in the whole, and how many more the slice holds than its due
{{ name }}_table as (
    select *, {{ total }} - assay_n as {{ others }},
        case when assay_is_rate then {{ sum }} / {{ total }} else assay_upper end as {{ share }},
        (assay_s1 - assay_n * {{ sum }} / {{ total }})
        {%- if has_means %} * case when assay_is_rate then 1
            when {{ squares }} - {{ sum }} * {{ sum }} / {{ total }} > 1e-9 * {{ squares }}
            then sqrt(assay_upper * (1 - assay_upper) * {{ total }} / ({{ squares }} - {{ sum }} * {{ sum }} / {{ total }})) else 0 end
        {%- endif %} - 0.5e0 as {{ excess }}
    from {{ source }}
    {{- assay._computed_once() }}
),

-- The likelihood ratio{{ ', and the square of t by Welch' if has_means }}
{{ name }}_ratios as (
    select *, case when {{ excess }} > 0 and {{ others }} > 1.5e0 and {{ share }} > 0 and {{ share }} < 1 then 2 * (0
        {%- for size, part, sign in [('assay_n', share, '+'), ('assay_n', '(1 - ' ~ share ~ ')', '-'),
            (others, share, '-'), (others, '(1 - ' ~ share ~ ')', '+')] %}
            + greatest(0, {{ size }} * {{ part }} {{ sign }} {{ excess }})
                * ln(greatest(1e-300, 1 {{ sign }} {{ excess }} / ({{ size }} * {{ part }})))
        {%- endfor %}) else 0 end as {{ name }}_g
        {%- if has_means %},
        case when {{ others }} > 1.5e0 and assay_n > 1.5e0 then power(assay_s1 / assay_n - ({{ sum }} - assay_s1) / {{ others }}, 2) / greatest(1e-12,
            (assay_s2 - assay_s1 * assay_s1 / assay_n) / assay_n / (assay_n - 1)
            + ({{ squares }} - assay_s2 - power({{ sum }} - assay_s1, 2) / {{ others }}) / {{ others }} / ({{ others }} - 1))
            else 0 end as {{ name }}_t2,
        greatest(1, least(assay_n, {{ others }}) - 1) as {{ name }}_df
        {%- endif %}
    from {{ name }}_table
    {{- assay._computed_once() }}
),

-- The deviate{{ ': the weaker of the two, with t made normal by the bound of Wallace' if has_means }}
{{ name }} as (
    select *, sqrt(greatest(0, {% if has_means %}case when assay_is_rate then {{ name }}_g
        else least({{ name }}_g, ({{ name }}_df - 0.5e0) * ln(1 + {{ name }}_t2 / {{ name }}_df)) end
        {%- else %}{{ name }}_g{% endif %})) as {{ name }}_z
    from {{ name }}_ratios
    {{- assay._computed_once() }}
)
{%- endmacro %}


{# Both tails of the normal curve beyond `z`, by the upper bound of Sampford (1953), which is within 0.5% from z = 2. #}
{% macro _normal_tails(z) -%}
    case when {{ z }} > 37 then 0 else exp(-{{ z }} * {{ z }} / 2) * sqrt(32 / pi())
            / (3 * {{ z }} + sqrt({{ z }} * {{ z }} + 8)) end
{%- endmacro %}


{# CTEs from assay_summed_`depth` that end in assay_significant. #}
{% macro _slice_tests(depth, min_n, sums, has_means, pool) -%}
{%- set size = 'assay_n' if 'assay_n' in sums else 'assay_rows' -%}
{%- set raw = 'm1' if has_means else 's1' -%}
-- The sums of each family, and how far its upper tail reaches
assay_wholes as (
    select assay_family as assay_whole_family, assay_is_rate, max(assay_centre) as assay_centre, max(assay_scale) as assay_scale,
        {{ assay._double(sums[size]) }} as assay_whole_n, {{ sums.assay_s1 }} as assay_whole_s1
        {%- if has_means %},
        {{ sums.assay_s2 }} as assay_whole_s2, {{ sums.assay_m1 }} as assay_whole_m1, var_pop(assay_clipped) as assay_variance,
        sum(power(greatest(assay_clipped, 0), 4)) / nullif(sum(power(greatest(assay_clipped, 0), 3)), 0) - avg(assay_clipped) as assay_tail
        {%- endif %}
    from assay_standardised
    group by assay_family, assay_is_rate
),

-- The slices that are searched: those that have enough rows, and leave some out
assay_searched as (
    select assay_summed_{{ depth }}.*, assay_wholes.*{{ ', assay_rows as assay_n' if size == 'assay_rows' }},
        {{ 'assay_variance / nullif(assay_variance + assay_tail * assay_tail, 0)' if has_means else assay._double('null') }} as assay_upper,
        count(*) over ({{ 'partition by ' ~ pool if pool }}) as assay_tests,
        count(case when {{ 'assay_range_2 = 0' if depth > 1 else 'true' }} then 1 end) over (partition by assay_family) as assay_singles
    from assay_summed_{{ depth }}
    join assay_wholes on assay_whole_family = assay_family
    where {{ size }} > {{ min_n }} - 1e-6 and {{ size }} < assay_whole_n - 1e-6
),

{{ assay._slice_contrast('assay_searched', 'assay_overall', 'assay_whole', has_means) }},

-- Their figures, with the p-value multiplied by the number searched
assay_adjusted as (
    select assay_family, assay_is_rate, assay_upper, assay_tests, assay_singles, assay_overall_z as assay_z,
        {% for slot in range(1, depth + 1) %}assay_range_{{ slot }}, {% endfor %}assay_rows, assay_n, assay_s1,
        assay_centre + assay_scale * assay_{{ raw }} / assay_n as assay_mean,
        assay_centre + assay_scale * (assay_whole_{{ raw }} - assay_{{ raw }}) / (assay_whole_n - assay_n) as assay_rest,
        {%- if has_means %}
        assay_s2, assay_scale, assay_m2 - assay_m1 * assay_m1 / assay_n as assay_squares,
        assay_m3 - assay_m1 / assay_n * (3 * assay_m2 - 2 * assay_m1 * assay_m1 / assay_n) as assay_cubes,
        {%- endif %}
        assay_tests * {{ assay._normal_tails('assay_overall_z') }} as p_adjusted
    from assay_overall
    where assay_overall_z > 1.9e0
),

-- Those that chance does not explain
assay_significant as (
    select *
        {%- if has_means %},
        assay_scale * sqrt(greatest(assay_squares, 0) / assay_n / greatest(assay_n - 1, 1)) as assay_standard_error,
        case when assay_squares > 1e-9 * assay_n then assay_cubes / assay_squares * sqrt(assay_n / assay_squares) else 0 end as assay_skewness
        {%- endif %}
    from assay_adjusted
    where p_adjusted < 0.05e0 and assay_mean > assay_rest
)
{%- endmacro %}
