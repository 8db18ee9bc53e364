{# Cuts each column into bins, and says how a row finds its bin.

   A bin's id is 10,000 times its column's number, plus its place. Place 0 holds missing values. A column of values has a bin for
   each common one. A column of ranges has up to 13, each from its cut up to the next. #}

{% macro _most_cuts() %}{% do return(12) %}{% endmacro %}


{# A table of one column, `name`, that holds the whole numbers `numbers`. #}
{% macro _listed_numbers(numbers, name) -%}
    (values {% for row in numbers | batch(20) %}({{ row | join('), (') }}){{ ',\n        ' if not loop.last }}{% endfor %}) as {{ name }}_list ({{ name }})
{%- endmacro %}


{# CTEs that end in assay_bins, a row for each bin, and assay_borders, one row for _slice_bin. `rows` has the columns of _slice_values. #}
{% macro _slice_bins(rows, columns, min_n) -%}
{%- set ranged, valued, days = [], [], [] -%}
{%- for column in columns -%}
    {%- do (ranged if column.cut == 'ranges' else valued).append(loop.index) -%}
    {%- do days.extend([loop.index] if column.is_day else []) -%}
{%- endfor -%}
{%- if ranged -%}
{{ assay._slice_histogram(rows, ranged) }},

{{ assay._slice_cuts(days, min_n) }},

{% endif -%}
{%- if valued -%}
-- How often each value occurs
assay_value_counts as (
    select assay_column, assay_text, count(*) as assay_count,
        row_number() over (partition by assay_column order by count(*) desc, assay_text nulls first) as assay_rank
    from (
        select assay_column, case assay_column
            {%- for i in valued %}
            when {{ i }} then assay_value_{{ i }}
            {%- endfor %} end as assay_text
        from {{ rows }}
        cross join {{ assay._listed_numbers(valued, 'assay_column') }}
    ) as assay_texts
    group by assay_column, assay_text
),

{% endif -%}
-- The bins of every column
assay_bins as {{ assay._materialized() }} (
    {%- if ranged %}
    select assay_column, assay_place, assay_places, assay_from, assay_to, assay_least, assay_greatest, assay_has_nan,
        {{ assay._sorted_text(assay._text('null')) }} as assay_text
    from assay_number_bins
    {%- endif %}
    {{- '\n    union all' if ranged and valued }}
    {%- if valued %}
    select assay_column,
        case when assay_text is null then 0 else row_number() over (partition by assay_column order by assay_text nulls last) end as assay_place,
        0 as assay_places, {{ assay._double('null') }} as assay_from, {{ assay._double('null') }} as assay_to,
        {{ assay._double('null') }} as assay_least, {{ assay._double('null') }} as assay_greatest, 0 as assay_has_nan, assay_text
    from assay_value_counts
    where assay_count >= {{ min_n }} and assay_rank <= 1000
    {%- endif %}
),

-- The same in one row, to set beside each row of the table
assay_borders as {{ assay._materialized() }} (
    select count(*) as assay_bin_count
        {%- for i in ranged %}{% for cut in range(1, assay._most_cuts() + 1) %},
        max(case when assay_column = {{ i }} and assay_place = {{ cut }} then assay_to end) as assay_cut_{{ i }}_{{ cut }}
        {%- endfor %}{% endfor %}
        {%- for i in valued %},
        {{ assay._sorted_array('assay_text', 'assay_column = ' ~ i ~ ' and assay_place > 0') }} as assay_texts_{{ i }}
        {%- endfor %}
    from assay_bins
)
{%- endmacro %}


{# The id of a row's bin in column number `i`, beside assay_borders. A value that is too rare gets an id that no bin has. #}
{% macro _slice_bin(column, i) -%}
    {%- set value = 'assay_value_' ~ i -%}
    cast({{ i * 10000 }} + case
    {%- if column.cut == 'values' %} when {{ value }} is null then 0
            else coalesce(nullif(array_position(assay_texts_{{ i }}, {{ value }}), 0), 9999)
    {%- else %} when {{ assay._is_missing(value, {'kind': 'float', 'type': 'double'}) }} then 0
        {%- for cut in range(1, assay._most_cuts() + 1) %}
            when coalesce({{ value }} < assay_cut_{{ i }}_{{ cut }}, true) then {{ cut }}
        {%- endfor %}
            else {{ assay._most_cuts() + 1 }}
    {%- endif %} end as integer)
{%- endmacro %}


{# CTEs that end in assay_histogram. Counting rows in buckets gives quantiles without a sort. A bucket is 3% as wide as it
   is far from the median, so that neither a large offset nor a far outlier blurs the rest. #}
{% macro _slice_histogram(rows, ranged) -%}
-- The median of each column of numbers
assay_medians as (
    select
        {%- for i in ranged %}
        {%- set finite = 'case when abs(assay_value_' ~ i ~ ') < 1e300 then assay_value_' ~ i ~ ' end' %}
        {{ assay._percentile('(' ~ assay._percentiles(finite, [0.5]) ~ ')', 1) }}
            as assay_median_{{ i }}{{ ',' if not loop.last }}
        {%- endfor %}
    from {{ rows }}
),

-- Each number, and its distance from the median
assay_numbers as (
    select assay_column, assay_number, assay_number - coalesce(assay_median, 0) as assay_distance
    from (
        select assay_column
            {%- for name, prefix in [('assay_number', 'assay_value_'), ('assay_median', 'assay_median_')] %},
            case assay_column
                {%- for i in ranged %}
                when {{ i }} then {{ prefix }}{{ i }}
                {%- endfor %} end as {{ name }}
            {%- endfor %}
        from {{ rows }}
        cross join assay_medians
        cross join {{ assay._listed_numbers(ranged, 'assay_column') }}
        {{- assay._computed_once() }}
    ) as assay_unpivoted
),

-- Narrow buckets of numbers. Missing values have the bucket NULL
assay_histogram as (
    select assay_column,
        case when {{ assay._is_missing('assay_number', {'kind': 'float', 'type': 'double'}) }} then null
            when assay_distance = 0 then 0
            else sign(assay_distance) * (30000 + floor(32 * ln(least(abs(assay_distance), 1e300)))) end as assay_bucket,
        count(*) as assay_count, min(assay_number) as assay_low, max(assay_number) as assay_high
    from assay_numbers
    group by 1, 2
)
{%- endmacro %}


{# CTEs from assay_histogram that end in assay_number_bins. `days` are the numbers of the columns that hold dates. #}
{% macro _slice_cuts(days, min_n) -%}
{%- set along = '(partition by assay_column order by assay_bucket nulls last)' -%}
-- Where each bucket stands in its column
assay_standings as (
    select *,
        row_number() over {{ along }} as assay_position,
        count(assay_bucket) over (partition by assay_column) as assay_buckets,
        sum(assay_count) over {{ along }} - assay_count as assay_before,
        sum(case when assay_bucket is not null then assay_count end) over (partition by assay_column) as assay_total,
        min(case when assay_bucket is not null then assay_low end) over (partition by assay_column) as assay_least,
        max(case when assay_bucket is not null then assay_high end) over (partition by assay_column) as assay_greatest,
        max(case when assay_bucket is null and assay_low is not null then 1 else 0 end) over (partition by assay_column) as assay_has_nan
    from assay_histogram
),

-- How many quantiles lie before it, and whether it is a pile of one value, such as a placeholder
assay_landmarks as (
    select *, 0
        {%- for percent in [5, 15, 30, 50, 70, 85, 95] %}
            + case when 100 * assay_before >= {{ percent }} * assay_total then 1 else 0 end
        {%- endfor %} as assay_quantiles,
        case when assay_low <> assay_high then 0
            when assay_position in (1, assay_buckets) and assay_count >= {{ min_n }} then assay_total
            when 10 * assay_count >= assay_total then assay_count else 0 end as assay_pile
    from assay_standings
),

-- The reasons to cut below a bucket
assay_reasons as (
    select *,
        assay_quantiles - lag(assay_quantiles) over {{ along }} as assay_crossed,
        case when assay_buckets <= {{ assay._most_cuts() + 1 }} then 1
            else assay_pile + lag(assay_pile) over {{ along }} end as assay_piled
    from assay_landmarks
),

-- The best cuts, and a row each for the first bin and for missing values
assay_cuts as (
    select *, case when assay_position = 1 then assay_least else assay_low end as assay_cut
    from (
        select *, row_number() over (partition by assay_column
            order by case when assay_bucket is null or assay_position = 1 then 2 when assay_crossed > 0 then 0 else 1 end,
                assay_piled desc, assay_position) as assay_rank
        from assay_reasons
        where assay_bucket is null or assay_position = 1 or (assay_crossed + assay_piled > 0 and abs(assay_low) < 1e300)
    ) as assay_ranked
    where assay_bucket is null or assay_position = 1 or assay_rank <= {{ assay._most_cuts() }}
),

-- How far a cut is from its neighbours
assay_gaps as (
    select *, least(assay_cut - lag(assay_cut, 1, assay_cut) over assay_along,
        (lead(assay_cut, 1, assay_greatest) over assay_along) - assay_cut) as assay_gap
    from assay_cuts
    window assay_along as (partition by assay_column, assay_bucket is null order by assay_bucket)
),

-- The power of ten to which a cut can be rounded and stay well between its neighbours
assay_precisions as (
    select *, case when assay_piled = 0 and assay_gap between 1e-100 and 1e100{% for i in days %}
        and assay_column <> {{ i }}{% endfor %} then {{ assay._bigint('floor(log10(assay_gap) - 0.9e0)') }} end as assay_exponent
    from assay_gaps
),

-- Rounded by way of text, which gives the very double that a condition with the same digits means
assay_rounded as (
    select *, case when assay_exponent is null then assay_cut else {{ assay._double(
        '\n        ' ~ assay._text(assay._bigint('floor(assay_cut / power(' ~ assay._double(10) ~ ', assay_exponent) + 0.501e0)'))
        ~ "\n        || 'e' || " ~ assay._text('assay_exponent')) }} end as assay_border
    from assay_precisions
),

-- The bins of numbers. The first has no lower end, and the last no upper
assay_number_bins as (
    select assay_column, assay_least, assay_greatest, assay_has_nan,
        case when assay_bucket is null then 0 else row_number() over {{ along }} end as assay_place,
        count(assay_bucket) over (partition by assay_column) as assay_places,
        case when assay_position > 1 and assay_bucket is not null then assay_border end as assay_from,
        lead(case when assay_bucket is not null then assay_border end) over {{ along }} as assay_to
    from assay_rounded
)
{%- endmacro %}
