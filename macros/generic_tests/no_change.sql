{% test no_change(model, study, confidence=0.99) %}
{%- set history = ref('assay', 'assay_history') -%}
{{ assay._history_changes(history, assay._one_of(study, assay._study_settings(), 'no_change', 'study'), confidence) if execute }}
{% endtest %}


{# The checks of a study's latest build whose decision differs from the one before, or whose share of failing rows has moved beyond chance.

   Shares are compared on the arcsine scale of Anscombe (1948), where the variance is 1 / (n + 1/2) whatever the share. Each count is first
   moved half a row towards the other, and the level is divided among the checks. #}
{% macro _history_changes(history, study, confidence) -%}
{%- set alpha = 1 - assay._number(confidence, 'no_change', 'confidence', above=0, below=1) -%}
-- Each build of a check beside the one before.
with assay_builds as (
    select check_name, built_at, n, failed, action, max(built_at) over () as latest,
        lag(n) over (partition by check_name order by built_at) as n_before,
        lag(failed) over (partition by check_name order by built_at) as failed_before,
        lag(action) over (partition by check_name, action is null order by built_at) as action_before
    from {{ history }}
    where study = {{ assay._literal(study) }}
),

-- The latest build, with half a row in the direction in which the share has moved.
assay_latest as (
    select *,
        sign({{ assay._double('failed') }} * n_before - {{ assay._double('failed_before') }} * n) / 2 as half
    from assay_builds
    where built_at = latest
),

-- How many standard errors the share has moved.
assay_moved as {{ assay._materialized() }} (
    select *, case when n > 0 and n_before > 0 then
        4 * half * (asin(sqrt((failed - half + 0.375) / (n + 0.75))) - asin(sqrt((failed_before + half + 0.375) / (n_before + 0.75))))
            / sqrt(1 / ({{ assay._double('n') }} + 0.5) + 1 / ({{ assay._double('n_before') }} + 0.5)) end as z
    from assay_latest
),

-- How many it may move by chance.
assay_limit as {{ assay._materialized() }} (
    select {{ assay._t_quantile('(' ~ assay._literal(alpha) ~ ' / n_checks)', 1000) }} as z_limit
    from (select greatest(1, count(*)) as n_checks from assay_moved) as assay_counted
)

select check_name, built_at, case when action <> action_before then 'decision' else 'failure rate' end as changed,
    action_before, action, failed_before, n_before, failed, n
from assay_moved
cross join assay_limit
where action <> action_before or z > z_limit
{%- endmacro %}
