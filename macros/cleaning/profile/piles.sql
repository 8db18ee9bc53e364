{# The steps that mark a bucket of assay_histogram as a placeholder or a cap. #}
{% macro _pile_steps() -%}
assay_compared as (
    -- How each bucket stands to its neighbours.
    select
        place, n, low, high, step, buckets, present,
        low = high and {{ assay._is_code('low') }} as is_code,
        gap_below is null or gap_above is null as is_end,
        coalesce(gap_below > 2.5 * step, true) and coalesce(gap_above > 2.5 * step, true) as is_alone,
        n >= 8 * greatest(lag(per_value, 1, 1) over (partition by place order by low), lead(per_value, 1, 1) over (partition by place order by low)) as is_tall
    from assay_histogram
),

assay_suspects as (
    -- Codes, and piles at zero or at an end, have no say in the shape of the column.
    select *, is_code or (low = high and (low = 0 or is_end) and buckets >= 10 and n >= 3 and (is_alone or is_tall)) as is_suspect
    from assay_compared
),

assay_rest_counted as (
    -- The other rows, counted from the least value up.
    select
        *,
        {{ assay._running_rows('rest', 'not is_suspect') }}
    from assay_suspects
),

assay_rest as (
    -- The shape of the other rows.
    select
        *,
        count(case when not is_suspect then 1 end) over (partition by place) as rest_buckets,
        min(case when not is_suspect then low end) over (partition by place) as rest_low,
        max(case when not is_suspect then high end) over (partition by place) as rest_high,
        {%- for percent in [10, 50, 90] %}
        {{ assay._bucket_percentile('rest', percent) }} as p{{ percent }}{{ ',' if not loop.last }}
        {%- endfor %}
    from assay_rest_counted
),

assay_piles as (
    -- A zero is a placeholder only where the other values keep well away from it.
    select
        place, n, low, high, step, buckets, present, is_suspect, p50 as typical,
        case
            when not is_suspect or rest_buckets < 2 or abs(low) > 9e15 then null
            when is_code then case
                when is_alone and n >= 2 and (low < rest_low or low > rest_high) then 'placeholder'
                when abs(low) >= 99 and greatest(rest_low - low, low - rest_high) > 3 * (rest_high - rest_low) then 'placeholder'
                when low < 0 and rest_low >= 0 and rest_buckets >= 3 then 'placeholder'
                when is_tall and buckets >= 10 then 'placeholder' end
            when low = 0 then case
                when 2 * n <= present and count(case when low between p10 and p90 then 1 end) over (partition by place) >= 10
                    and (p10 >= greatest(p50 / 3, 5 * step) or p90 <= least(p50 / 3, -5 * step)) then 'placeholder' end
            when greatest(rest_low - low, low - rest_high) > greatest(p90 - p10, abs(low - p50) / 4) then 'placeholder'
            when is_tall and buckets >= 20 and n between 0.005 * present and 0.5 * present then 'cap'
        end as finding
    from assay_rest
)
{%- endmacro %}
