{# The steps that sum up each column of numbers in a few hundred buckets, on which all its findings rest.
   Buckets are narrow near zero and near the median, and widen with the distance from both. The 0.37 keeps
   round numbers off their edges, where the last bit of a logarithm would decide. #}
{% macro _histogram_steps(source, columns) -%}
{%- set items = [] -%}
{%- for name in columns %}{% do items.append(assay._double(assay._identifier(name))) %}{% endfor -%}
assay_numbers as {{ assay._not_materialized() }} (
    -- A row for each number. NaN is missing, and an infinity becomes 1e150 so that it can be subtracted.
    select
        assay_column as place,
        case when assay_value < -1e150 then -1e150 when assay_value <= 1e150 then assay_value
            when assay_value <= {{ assay._double("'Infinity'") }} then 1e150 end as x
    from (
    {{ assay._unpivoted(source, items) }}
    ) as assay_long
),

assay_coarse as (
    -- A first histogram, to find the middle of each column.
    select
        place, min(x) as low, max(x) as high, count(*) - count(x) as missing,
        sum(count(x)) over (partition by place order by min(x) rows unbounded preceding) as so_far,
        sum(count(x)) over (partition by place) as total
    from assay_numbers
    group by place, sign(x), floor(1000 * log10(abs(nullif(x, 0))) + 0.37)
),

assay_ranges as {{ assay._materialized() }} (
    -- The ends and the middle of each column.
    select
        place, min(low) as lowest, max(high) as highest, min(case when 2 * so_far >= total then low end) as middle,
        {{ assay._double('sum(missing)') }} as missing
    from assay_coarse
    group by place
),

assay_keyed as (
    -- Zero, the usual codes for a missing value, and the two ends each get a bucket of their own.
    select
        assay_numbers.place, missing, x, x - middle as distance,
        case when x = lowest or x = highest or x = 0 or {{ assay._is_code('x') }} then x end as own
    from assay_numbers
    join assay_ranges on assay_ranges.place = assay_numbers.place
    where x is not null
),

assay_buckets as (
    -- The histogram.
    select place, {{ assay._double('count(*)') }} as n, min(x) as low, max(x) as high, max(missing) as missing
    from assay_keyed
    group by place, own, sign(x), floor(32 * log10(abs(nullif(x, 0))) + 0.37), sign(distance), floor(64 * log10(abs(nullif(distance, 0))) + 0.37)
),

assay_spaced as (
    -- The empty space on either side of each bucket.
    select
        *,
        low - lag(high) over (partition by place order by low) as gap_below,
        lead(low) over (partition by place order by low) - high as gap_above,
        count(*) over (partition by place) as buckets,
        sum(n) over (partition by place) as present
    from assay_buckets
),

assay_stepped as (
    -- The smallest step between two values of the column, such as 1 for counts.
    select *, coalesce(min(case when gap_below > 0 then gap_below end) over (partition by place), 1) as step
    from assay_spaced
),

assay_histogram as {{ assay._materialized() }} (
    -- About how many rows share each value in a bucket.
    select *, 1 + (n - 1) * step / (high - low + step) as per_value
    from assay_stepped
)
{%- endmacro %}


{# Whether a number is -1, or all nines as in 99 and -9999. #}
{% macro _is_code(sql) -%}
    ({{ sql }} = -1 or abs({{ sql }}) in (9, 99, 999, 9999, 99999, 999999, 9999999, 99999999, 999999999))
{%- endmacro %}


{# For a select list: the rows in the buckets that meet `condition`, as `NAME_rows`, and those up to this bucket, as `NAME_so_far`. #}
{% macro _running_rows(name, condition, order='low') -%}
    sum(case when {{ condition }} then n else 0 end) over (partition by place) as {{ name }}_rows,
        sum(case when {{ condition }} then n else 0 end)
            over (partition by place order by {{ order }} rows unbounded preceding) as {{ name }}_so_far
{%- endmacro %}


{# A percentile of those rows, in a later step. #}
{% macro _bucket_percentile(name, percent, value='low') -%}
    min(case when {{ name }}_so_far > 0 and 100 * {{ name }}_so_far >= {{ percent }} * {{ name }}_rows then {{ value }} end) over (partition by place)
{%- endmacro %}
