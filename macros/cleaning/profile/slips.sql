{# The steps that mark the buckets of assay_piles that seem to be in another unit. On a scale of logarithms from the
   median (0) to a factor times the median (1), a slip is a peak around 1 behind a dip. A long tail has no such dip. #}
{% macro _slip_steps() -%}
{%- set powers = {'up1': 1, 'up2': 2, 'up3': 3, 'down1': -1, 'down2': -2, 'down3': -3} -%}
assay_sizes as (
    -- The rows, counted from the smallest size up, whatever their sign.
    select
        *,
        least(abs(low), abs(high)) as magnitude,
        {{ assay._running_rows('sized', 'not is_suspect and low <> 0', 'least(abs(low), abs(high)), low') }}
    from assay_piles
),

assay_middle_size as (
    -- The median size.
    select *, {{ assay._bucket_percentile('sized', 50, 'magnitude') }} as middle
    from assay_sizes
),

assay_decades as (
    -- How many powers of ten each bucket lies from the median size.
    select *, case when finding is null and low <> 0 and buckets >= 15 then log10(magnitude) - log10(middle) end as decades
    from assay_middle_size
),

assay_peaks as (
    -- For each factor, the rows in its peak, at its top and in the dip before it. The first few counts are no peak, though they stand apart on this scale.
    select
        *
        {%- for name, power in powers.items() %},
        sum(case when decades / {{ power }} between 0.75 and 1.25 and magnitude > 3 * step then n else 0 end) over (partition by place) as {{ name }}_peak,
        sum(case when decades / {{ power }} between 0.85 and 1.15 then n else 0 end) over (partition by place) as {{ name }}_top,
        sum(case when decades / {{ power }} between 0.5 and 0.75 then n else 0 end) over (partition by place) as {{ name }}_dip
        {%- endfor %}
    from assay_decades
),

assay_clusters as (
    -- The peaks that stand clear of their dip, are centred on the factor, and hold a minority of the rows.
    select
        place, n, low, high, step, buckets, present, is_suspect, typical, finding, magnitude, middle, sized_so_far as main_so_far,
        sum(case when finding is null and low < 0 then n else 0 end) over (partition by place) <= 0.02 * present as is_positive
        {%- for name in powers %},
        case when {{ name }}_peak between 2 * {{ name }}_dip + 2 * sqrt({{ name }}_dip) + 3 and 0.4 * sized_rows
            and 3 * {{ name }}_top >= {{ name }}_peak then {{ name }}_peak else 0 end as {{ name }}
        {%- endfor %}
    from assay_peaks
),

assay_factors as (
    -- The factor with the highest peak, in each direction.
    select
        *
        {%- for way in ['up', 'down'] %},
        case greatest({{ way }}1, {{ way }}2, {{ way }}3) when 0 then null when {{ way }}1 then 10 when {{ way }}2 then 100 else 1000 end as {{ way }}
        {%- endfor %}
    from assay_clusters
),

assay_main_counted as (
    -- The rows that are nearer to the median than to the larger unit.
    select *, max(case when up is null or magnitude <= middle * sqrt(up) then main_so_far end) over (partition by place) as main_rows
    from assay_factors
),

assay_main as (
    -- Their shape.
    select
        *
        {%- for percent in [1, 75, 99] %},
        {{ assay._bucket_percentile('main', percent, 'magnitude') }} as p{{ percent }}
        {%- endfor %}
    from assay_main_counted
),

assay_slip_bounds as (
    -- The bound is halfway between the units. Where values reach down to zero, the units overlap, and it moves to the top of the smaller one.
    select
        *,
        case when up is not null then least(middle * sqrt(up), greatest(p99 + 1.5 * (p99 - p75) + step, p1 * up / 2)) end as large,
        case when is_positive then least(middle / sqrt(down), (p99 + 1.5 * (p99 - p75) + step) / down) end as small
    from assay_main
),

assay_slips as (
    -- The buckets beyond those bounds.
    select
        place, n, low, high, step, buckets, present, is_suspect, typical, up, down, large, small,
        coalesce(finding, case when magnitude > large then 'too_large' when low > 0 and high < small then 'too_small' end) as finding
    from assay_slip_bounds
)
{%- endmacro %}
