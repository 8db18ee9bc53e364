{# No rows, or a failure that names the first fault in `given`. While a hook still runs there is no `plan_id`, and only the
   evaluations that are there are held against each other. Rows that are `aligned` are known to be the holdout's, once each.
   With `as_text` the fault does not stop the query, and is the one row's `fault`. #}
{% macro _score_faults(given, versions, plan_id, holdout, held_out, study, aligned=false, as_text=false) -%}
{%- set ablation = study.ablation -%}
{%- set which = [' of the version ', 'version', ', repeat ', assay._text('repeat')
    ~ " || case when fold > 0 then ', fold ' || " ~ assay._text('fold') ~ " else '' end"
    ~ ('' if plan_id else " || ', seed ' || " ~ assay._text('repeat + ' ~ ablation.seed))] -%}
{%- set keyed = " A score for each holdout row needs the key's columns beside it: " ~ study.key | join(', ') ~ '.' if holdout else '' -%}
{%- set faults = [
    ['n_values is not null and not is_current', ['the results are for the plan ', 'plan_id', ', but the data and the study now make the plan ',
        'current_id', '. Train again on the current plan.']],
    ['not is_planned', ['the results hold the metric ', 'metric'] + which
        + [', which is not in the plan. Remove those rows.' if plan_id else ', which the first evaluation did not give. Keep to one set of metrics.']],
    ['n_values is null', ['the results lack the metric ', 'metric'] + which + ['. Give every metric for every evaluation.']],
    ['n_finite < n_given or n_given = 0', ['the results have a missing or infinite value for the metric ', 'metric'] + which
        + ['. Give every score a finite number.']],
    ['n_values > greatest(n_keys, 1)', ['the results give the metric ', 'metric'] + which + [' more than once. Keep one.' ~ keyed]],
    ['per_row <> least(n_keys, 1)', ['the results give the metric ', 'metric'] + which
        + [' in the wrong form. Give one number in every evaluation, or a score for each row in every evaluation. Predictions are for each row.']],
    ['per_row = 1 and (n_held < n_holdout or n_held < n_values)', ['the results score ', 'n_values', ' rows for the metric ', 'metric'] + which
        + [', and ', 'n_held', ' of them are among the ', 'n_holdout', ' in the holdout. Score each holdout row once, and no other.']],
    ['n_values - n_given > n_never_scored', ['the results leave rows without a value for the metric ', 'metric'] + which
        + [', and score them elsewhere. Leave out the same rows in every evaluation.']],
] -%}
{%- set from_predictions = ablation.metrics | map(attribute='name') | list -%}
{%- set required = (['prediction'] if from_predictions else []) + ([ablation.metric] if ablation.metric and ablation.metric not in from_predictions else []) -%}
-- The rows that are to be scored, with their fold or 0.
with assay_to_score as (
    {%- if holdout %}
    select assay_row as assay_held, {{ 'fold' if ablation.folds else 0 }} as assay_fold from {{ held_out if ablation.folds else holdout }}
    {%- else %}
    select assay_row as assay_held, 0 as assay_fold from {{ given }} where false
    {%- endif %}
),

-- What each evaluation gave for each metric.
assay_counts as {{ assay._materialized() }} (
    select plan_id, coalesce(version, '') as version, coalesce(repeat, -1) as repeat, coalesce(fold, 0) as fold, coalesce(metric, '') as metric,
        count(*) as n_values, count(case when value is not null or label is not null then 1 end) as n_given,
        count(case when abs(value) < 1e90 or (value is null and label is not null) then 1 end) as n_finite,
        count({{ 'distinct ' if not aligned }}assay_row) as n_keys, count({{ 'assay_row' if aligned else 'assay_held' }}) as n_held
    from {{ given }} as assay_scores
    {%- if not aligned %}
    left join assay_to_score on assay_held = assay_row and assay_fold = coalesce(fold, 0)
    {%- endif %}
    group by 1, 2, 3, 4, 5
),

-- Every metric that was given or that the study names, and whether it is scored for each row. A running hook is held to its first result.
assay_metrics as (
    select metric, max(per_row) as per_row
    from (
        select metric, case when n_keys > 0{{ " or metric = 'prediction'" if from_predictions }} then 1 else 0 end as per_row
        from (select *, rank() over (order by case when version = 'full' and repeat = 0 then 0 else 1 end) as assay_turn from assay_counts) as assay_turns
        where metric <> ''{{ '' if plan_id else ' and assay_turn = 1' }}
        {%- for name in required %}
        union all
        select {{ assay._literal(name) }}, 0
        {%- else %}
        union all
        select 'score', 0 from (select max(metric) as any_metric from assay_counts) as assay_any where coalesce(any_metric, '') = ''
        {%- endfor %}
    ) as assay_named
    group by metric
),

-- The evaluations that must be there, with a fold or 0.
assay_evaluations as (
    {%- if plan_id %}
    select version, repeat, coalesce(fold, 0) as fold
    from (
        select version, repeat
        from {{ versions }} as assay_versions
        cross join ({{ assay._repeat_rows(study) }}) as assay_repeats
        where evaluations > 0{{ " and repeat = 0 and kind <> 'control'" if ablation.auto }}
        union
        select version, repeat
        from assay_counts
        where repeat between 0 and {{ ablation.repeats - 1 }}
            and (version like {{ assay._literal(assay._trial_prefix() ~ '%') }} or version in (select version from {{ versions }} where evaluations > 0))
    ) as assay_repeated
    cross join ({{ assay._fold_rows(study) }}) as assay_folds
    {%- if ablation.holdout_kind == 'share' %}
    union
    select version, repeat, fold from assay_counts where fold between 1 and 5 and version in (select version from {{ versions }})
    {%- endif %}
    {%- else %}
    select distinct version, repeat, fold from assay_counts
    {%- endif %}
),

-- The rows that no evaluation scores.
assay_unscored as (
    select metric, fold, count(*) as n_never_scored
    from (
        select metric, coalesce(fold, 0) as fold, count(*) as n_times
        from {{ given }} as assay_scores
        where value is null and label is null
        group by metric, coalesce(fold, 0), assay_row
    ) as assay_blanks
    join (select metric, fold, count(*) as n_times from assay_counts group by 1, 2) as assay_tries using (metric, fold, n_times)
    group by 1, 2
),

-- What was given beside what must be there. Other holdouts confirm bare numbers, so they have no row scores.
assay_compared as (
    select version, repeat, fold, metric, plan_id, n_values, n_given, n_finite, n_keys, n_held, per_row, per_row is not null as is_planned,
        coalesce(n_holdout, 0) as n_holdout, coalesce(n_never_scored, 0) as n_never_scored,
        {%- if plan_id %}
        coalesce(plan_id, '') in (select plan_id from {{ plan_id }}) as is_current, (select min(plan_id) from {{ plan_id }}) as current_id
        {%- else %}
        true as is_current, '' as current_id
        {%- endif %}
    from assay_counts
    full join (
        select * from assay_evaluations cross join assay_metrics{{ '' if ablation.folds else ' where fold = 0 or per_row = 0' }}
    ) as assay_expected using (version, repeat, fold, metric)
    left join assay_unscored using (metric, fold)
    left join (select assay_fold, count(*) as n_holdout from assay_to_score group by 1) as assay_sizes on assay_fold = fold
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
    order by assay_fault, {{ assay._sorted_text('version') }}, repeat, fold, {{ assay._sorted_text('metric') }}
    limit 1
)

{% if as_text -%}
select case assay_fault
    {%- for condition, message in faults %}
    when {{ loop.index }} then {{ assay._message(message) }}
    {%- endfor %} end as fault
from assay_first_fault
{%- else -%}
select version, repeat, fold, metric
from assay_first_fault
where case assay_fault
    {%- for condition, message in faults %}
    when {{ loop.index }} then {{ assay._fail([study.place ~ ': ' ~ message[0]] + message[1:]) }}
    {%- endfor %} end = 0
{%- endif %}
{%- endmacro %}
