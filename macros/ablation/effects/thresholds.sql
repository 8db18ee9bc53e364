{# For each series of injections, the harm per failing share: a line through zero, fitted in each repeat.

   `error` is the share at which the harm reaches `tolerance`: on that line, or sooner on the line to any rate that was measured
   to break the tolerance. `warn` is half of that, or less if the slope's upper limit gets there sooner.
   Otherwise `reason` says why there is no threshold. #}
{% macro _ablation_thresholds(scores, versions, holdout, failures, study, tolerance=none) -%}
{%- set ablation = study.ablation -%}
{%- set metric = assay._primary_metric(study) -%}
{%- set tolerance = assay._literal(assay._number(ablation.tolerance if tolerance is none else tolerance, study.place, 'tolerance', above=0) | float) -%}
{%- if not ablation.injects or metric is none -%}
    {%- do assay._refuse(study.place, 'thresholds come from the harm that injected faults do to one metric. Add '
        ~ ('`metric`' if ablation.injects else 'an inject strategy that names the check') ~ '.') -%}
{%- endif -%}
{%- set repeats = assay._looks(study)[0] -%}
with
{{- assay._term_steps(scores, holdout, study) }},

-- The scores in the repeats that every injection has, with the sign at which higher is better.
assay_means as {{ assay._materialized() }} (
    select version, repeat, value * {{ assay._direction(study) }} as value
    from (
        select version, metric, repeat, avg(value) as value
        from assay_terms
        where metric = {{ assay._literal(metric) }} and repeat < {{ repeats }}
        group by 1, 2, 3
    ) as assay_signless
),

-- The loss at each rate.
assay_harms as (
    select series, assay_own.repeat, added_share, assay_full.value - assay_own.value as loss,
        avg(assay_full.value - assay_own.value) over (partition by assay_own.version) as mean_loss
    from {{ versions }} as assay_versions
    join {{ failures }} as assay_failures on assay_failures.version = assay_versions.version
    join assay_means as assay_own on assay_own.version = assay_versions.version
    join assay_means as assay_full on assay_full.version = 'full' and assay_full.repeat = assay_own.repeat
),

-- The slope in each repeat, and that of the steepest line to a rate that breaks the tolerance.
assay_slopes as (
    select series, repeat, max(added_share) as most_tried, sum(added_share * loss) / nullif(sum(added_share * added_share), 0) as slope,
        max(case when mean_loss >= {{ tolerance }} and added_share > 1e-12 then mean_loss / added_share else 0 end) as steepest
    from assay_harms
    group by 1, 2
),

-- The mean slope, with its margin.
assay_fitted as {{ assay._materialized() }} (
    select series, max(most_tried) as most_tried, avg(slope) as slope, max(steepest) as steepest,
        stddev_samp(slope) / sqrt({{ assay._double(repeats) }}) * {{ assay._t_quantile('0.05', repeats - 1) }} as margin
    from assay_slopes
    group by 1
),

-- Why a series gives no threshold.
assay_reasoned as (
    select place, check_name, assay_series.series, slope, slope - margin as low, slope + margin as high, steepest, case
        when check_name is null then 'the injection names no check'
        when most_tried is null then 'every rate was left out of the plan'
        when most_tried <= 1e-12 then 'the injected rows do not fail the check'
        when {{ repeats }} < 3 then 'a threshold needs three repeats'
        when slope is null then 'the study does not give higher_is_better for the metric'
        when slope - margin <= 0 then 'the injected faults do no clear harm'
        when steepest = 0 and slope * most_tried < {{ tolerance }} * (1 - 1e-9)
            then 'the harm stays under the tolerance at every rate tried; inject at higher rates'
        end as reason
    from (
        select series, max(check_name) as check_name, min(place) as place from {{ versions }} as assay_versions where action = 'corrupt' group by 1
    ) as assay_series
    left join assay_fitted on assay_fitted.series = assay_series.series
)

select check_name, series, {{ assay._text(assay._literal(metric)) }} as metric, slope, low, high,
    case when reason is null then {{ tolerance }} / greatest(2 * slope, 2 * steepest, high) end as warn,
    case when reason is null then {{ tolerance }} / greatest(slope, steepest) end as error,
    reason
from assay_reasoned
order by place
{%- endmacro %}
