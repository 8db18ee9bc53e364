{# The rows of `results` (plan_id, version, repeat, metric, value, assay_row), if they are exactly what the
   plan asks for. assay_row is NULL in a score for the whole table, and value in a row that is never
   scored. Results for a version that has the same rows as another are not needed, and are passed over. #}
{% macro _ablation_scores(results, versions, plan_id, holdout, study) -%}
{%- set ablation = study.ablation -%}
{%- set which = [' of the version ', 'version', ', repeat ', 'repeat'] -%}
{%- set faults = [
    ["n_values is not null and coalesce(plan_id, '') <> current_id", ['the results are for the plan ', 'plan_id', ', but the data and the study now make the plan ',
        'current_id', '. Train again on the current plan.']],
    ['not is_planned', ['the results hold the metric ', 'metric'] + which + [', which is not in the plan. Remove those rows.']],
    ['n_values is null', ['the results lack the metric ', 'metric'] + which + ['. Evaluate every version in every repeat.']],
    ['n_finite < n_given or n_given = 0', ['the results have a missing or infinite value for the metric ', 'metric'] + which + ['. Give every score a number.']],
    ['n_values > greatest(n_keys, 1)', ['the results give the metric ', 'metric'] + which + [' more than once. Keep one.'
        ~ (" A score for each holdout row needs the key's columns beside it: " ~ study.key | join(', ') ~ '.' if holdout else '')]],
    ['per_row = 1 and (n_held < n_holdout or n_held < n_values)', ['the results score ', 'n_values', ' rows for the metric ', 'metric'] + which
        + [', and ', 'n_held', ' of them are among the ', 'n_holdout', ' in the holdout. Score each holdout row once, and no other.']],
    ['n_given < n_scored', ['the results leave rows without a value for the metric ', 'metric'] + which
        + [', and score them elsewhere. Leave out the same rows in every evaluation.']],
] -%}
with assay_given as (
    select {{ assay._text('plan_id') }} as plan_id, {{ assay._text('version') }} as version,
        {{ assay._bigint('case when repeat = floor(repeat) then repeat end') }} as repeat, {{ assay._text('metric') }} as metric, assay_row, {{ assay._double('value') }} as value
    from {{ results }} as assay_results
    where not exists (
        select 1 from {{ versions }} as assay_twins
        where assay_twins.version = {{ assay._text('assay_results.version') }} and scored_as <> assay_twins.version and note is null)
),

assay_counts as {{ assay._materialized() }} (
    select plan_id, coalesce(version, '') as version, coalesce(repeat, -1) as repeat, coalesce(metric, '') as metric, count(*) as n_values,
        count(value) as n_given, count(case when abs(value) < 1e90 then 1 end) as n_finite, count(distinct assay_given.assay_row) as n_keys,
        {{ 'count(assay_holdout.assay_row)' if holdout else 0 }} as n_held
    from assay_given
    {%- if holdout %}
    left join (select assay_row from {{ holdout }}) as assay_holdout on assay_holdout.assay_row = assay_given.assay_row
    {%- endif %}
    group by 1, 2, 3, 4
),

assay_expected as (
    select version, repeat, metric, 1 as assay_planned
    from {{ versions }} as assay_versions
    cross join ({{ assay._repeat_rows(study) }}) as assay_repeats
    cross join (
        select metric from assay_counts where metric <> ''
        union
        select {{ assay._literal(ablation.metric) if ablation.metric else "'score' from (select max(metric) as any_metric from assay_counts) as assay_any where coalesce(any_metric, '') = ''" }}
    ) as assay_metrics
    where evaluations > 0
),

assay_compared as (
    select version, repeat, metric, plan_id, n_values, n_given, n_scored, n_finite, n_keys, n_held, current_id, n_holdout, per_row,
        assay_planned is not null as is_planned
    from assay_counts
    full join assay_expected using (version, repeat, metric)
    left join (select metric, count(distinct assay_row) as n_scored from assay_given where value is not null group by 1) as assay_scored using (metric)
    cross join (select plan_id as current_id from {{ plan_id }}) as assay_current
    cross join (select {{ 'count(*) as n_holdout from ' ~ holdout if holdout else '0 as n_holdout' }}) as assay_holdout_size
    cross join (select case when max(n_keys) > 0 then 1 else 0 end as per_row from assay_counts) as assay_shape
),

assay_first_fault as {{ assay._materialized() }} (
    select *
    from (
        select *, case
            {%- for condition, message in faults %}
            when {{ condition }} then {{ loop.index }}
            {%- endfor %} end as assay_fault
        from assay_compared
    ) as assay_judged
    where assay_fault is not null
    order by assay_fault, {{ assay._sorted_text('version') }}, repeat, {{ assay._sorted_text('metric') }}
    limit 1
)

select version, repeat, {{ assay._bigint('null') }} as fold, metric, assay_row, value, {{ assay._text('null') }} as label
from assay_given
where value is not null
union all
select version, repeat, null, metric, null, null, null
from assay_first_fault
where case assay_fault
    {%- for condition, message in faults %}
    when {{ loop.index }} then {{ assay._fail([study.place ~ ': ' ~ message[0]] + message[1:]) }}
    {%- endfor %} end = 0
{%- endmacro %}
