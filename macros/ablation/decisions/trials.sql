{# Each check's best action is chosen alone. Then they are added to one another, the largest gain first, and each such trial is
   trained. A trial's name lists the places in the plan of its actions, such as assay_with+3+7, and so tells which one it adds. #}
{% macro _trial_prefix() %}
    {% do return('assay_with+') %}
{% endmacro %}


{# The variants that were chosen, in the order in which they are tried: variant, place, scored_as. #}
{% macro _chosen_variants(choices, versions) -%}
select variant, place, scored_as
from {{ choices }} as assay_choices
join {{ versions }} as assay_versions on assay_versions.version = assay_choices.variant
where assay_choices.action in ('remove', 'repair')
order by abs(delta) desc, place
{%- endmacro %}


{# One row per trial: `version`, the variant that it `adds`, the `gain` from that, and `is_kept`. An action is kept if it still
   gains beside the others: clearly, or at least half of what it gained alone. #}
{% macro _ablation_trials(scores, versions, holdout, choices, study) -%}
{%- set place = assay._text('assay_added.place') -%}
-- Each trial, with the action that it adds and the name of what it adds it to.
with assay_trials as (
    select assay_tried.version, assay_added.version as adds,
        substr(assay_tried.version, 1, length(assay_tried.version) - length({{ place }}) - 1) as base
    from (select distinct version from {{ scores }} where version like {{ assay._literal(assay._trial_prefix() ~ '%') }}) as assay_tried
    join {{ versions }} as assay_added on assay_tried.version like '%+' || {{ place }}
),

-- The trials as versions, each compared with its base. The first base is a variant.
assay_compared as {{ assay._materialized() }} (
    select {{ assay._combined_version('version', 'version', 'base', {'place': '1000000 + row_number() over (order by version)'}) }}
    from assay_trials
    union all
    select {{ assay._version_row({'version': 'assay_name', 'control': 'null', 'decides': 'null', 'chance_from': 'null'}, inherits=true) }}
    from (
        select *, case when version = 'full' then version else {{ assay._literal(assay._trial_prefix()) }} || {{ assay._text('place') }} end as assay_name
        from {{ versions }}
    ) as assay_bases
    where assay_name = 'full' or assay_name in (select base from assay_trials)
),

-- The gain of each trial over its base, in the primary metric.
assay_gains as (
    select variant as version, metric, delta * {{ assay._direction(study) }} as gain, p
    from ({{ assay._effects_of_some(scores, 'assay_compared', holdout, study) }}) as assay_effects
    {%- if assay._primary_metric(study) %}
    where metric = {{ assay._literal(assay._primary_metric(study)) }}
    {%- endif %}
)

select assay_trials.version, adds, gain, coalesce(gain > 0 and (p < 0.1 or gain >= abs(delta) / 2), false) as is_kept
from assay_trials
join assay_gains on assay_gains.version = assay_trials.version
left join {{ choices }} as assay_choices on assay_choices.variant = adds
{%- endmacro %}


{# The columns of a version that takes several actions at once. `more` has SQL for further columns. #}
{% macro _combined_version(version, scored_as, control, more={}) -%}
{{ assay._version_row(dict({'place': 1000000, 'version': version, 'kind': "'variant'", 'n_removed': 0, 'evaluations': 0, 'n_corrupted': 0,
    'signature': scored_as, 'scored_as': scored_as, 'tested': version, 'control': control, 'reference': control, 'n_drawn': 0,
    'action': "'repair'", 'n_repaired': 0}, **more)) }}
{%- endmacro %}


{# The effects of a few versions, without the work of the others' scores. #}
{% macro _effects_of_some(scores, versions, holdout, study) -%}
with assay_their_scores as {{ assay._not_materialized() }} (
    select * from {{ scores }} where version in (select scored_as from {{ versions }})
)

select * from ({{ assay._ablation_effects('assay_their_scores', versions, holdout, study) }}) as assay_their_effects
{%- endmacro %}
