{# The steps that mark the far outliers among the other buckets of assay_slips. Each tail is drawn out as that of a
   shifted lognormal through the 10th, 50th and 90th percentiles, so a skewed column is given a longer one. #}
{% macro _outlier_steps() -%}
assay_body_counted as (
    -- The rows that nothing has marked, counted from the least value up.
    select
        *,
        {{ assay._running_rows('body', 'finding is null and not is_suspect') }}
    from assay_slips
),

assay_body as (
    -- Their shape. The near fence should be passed by one clean row in the table, and the far fence by one in fifty such tables.
    select
        *,
        {%- for percent in [10, 50, 90] %}
        {{ assay._bucket_percentile('body', percent) }} as p{{ percent }},
        {%- endfor %}
        2 * ln(greatest(body_rows, 30)) as rare,
        2 * ln(50 * greatest(body_rows, 30)) as very_rare
    from assay_body_counted
),

assay_tails as (
    -- The normal scores of those two chances, in units of 1.28, that of the 90th percentile. Few rows leave the skew in doubt.
    select
        *,
        sqrt(rare - ln(rare) - 1.84) / 1.28 as reach,
        sqrt(very_rare - ln(very_rare) - 1.84) / 1.28 as far_reach,
        least(greatest((p90 - p50 + step) / (p50 - p10 + step), 1.2), 1000) as skew_above,
        least(greatest((p50 - p10 + step) / (p90 - p50 + step), 1.2), 1000) as skew_below,
        1 + 2 / sqrt(greatest(body_rows, 30)) as doubt
    from assay_body
),

assay_fences as (
    -- A value beyond the far fence shows that there are outliers. Then all beyond the near fence count.
    select
        *
        {%- for side, sign, half in [('above', '+', 'p90 - p50'), ('below', '-', 'p50 - p10')] %},
        p50 {{ sign }} ({{ half }} + step) * (power(skew_{{ side }}, reach) - 1) / (skew_{{ side }} - 1) as near_{{ side }},
        p50 {{ sign }} ({{ half }} + step) * (power(skew_{{ side }} * doubt, far_reach) - 1) / (skew_{{ side }} * doubt - 1) as far_{{ side }}
        {%- endfor %}
    from assay_tails
),

assay_fenced as (
    -- The rows beyond each fence.
    select
        *
        {%- for fence in ['near', 'far'] %},
        sum(case when finding is null and low > {{ fence }}_above then n else 0 end) over (partition by place) as {{ fence }}_rows_above,
        sum(case when finding is null and high < {{ fence }}_below then n else 0 end) over (partition by place) as {{ fence }}_rows_below
        {%- endfor %}
    from assay_fences
),

assay_outliers as (
    -- More than a tenth of the rows are no outliers, and a column of a few values has none.
    select
        place, n, low, high, typical, up, down, large, small, near_above, near_below,
        case
            when finding is not null then finding
            when abs(low) >= 1e150 then 'infinite'
            when body_rows < 30 or buckets < 5 or p10 = p90 then null
            when low > near_above and far_rows_above > 0 and near_rows_above <= 0.1 * present then 'outlier'
            when high < near_below and far_rows_below > 0 and near_rows_below <= 0.1 * present then 'outlier'
        end as finding
    from assay_fenced
)
{%- endmacro %}


{# The steps that turn the marked buckets into findings: one for each pile, and one for each side of the others. #}
{% macro _number_finding_steps() -%}
assay_sided as (
    -- Whether the values of a finding lie above its bound or below, and the nearest values on the passing side.
    select
        *,
        case finding when 'too_large' then sign(low) when 'too_small' then -1 when 'outlier' then sign(low - near_below) end as side,
        max(high) over (partition by place order by low rows between unbounded preceding and 1 preceding) as previous_high,
        lead(low) over (partition by place order by low) as next_low
    from assay_outliers
),

assay_number_findings as (
    -- One row for each finding.
    select
        place, finding, side, sum(n) as failed, min(low) as low, max(high) as high, min(typical) as typical,
        case when side > 0 then min(previous_high) when side < 0 then max(next_low) end as nearest,
        min(case finding when 'too_large' then side * large when 'too_small' then small
            when 'outlier' then case when side > 0 then near_above else near_below end end) as bound,
        min(case finding when 'too_large' then up when 'too_small' then down end) as factor
    from assay_sided
    where finding is not null
    group by place, finding, side, case when finding in ('placeholder', 'cap') then low end
)
{%- endmacro %}
