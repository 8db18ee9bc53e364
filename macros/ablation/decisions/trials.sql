{# Each check's best action is chosen alone. Then they are added to one another, the largest gain first, and each such trial is
   trained. A trial's name lists the places in the plan of its actions, such as assay_with+3+7, and so tells which one it adds.
   Actions that are added in one step are joined by &, as in assay_with+3+7&9. #}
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


{# Two faults of one column can hide each other, so that no repair helps while the other fault remains. These are the first repairs
   of the checks that were not chosen and share their column with another: variant, place and column_name, in the order of trying.
   A column's first is only tried together with its second, unless an action on that column was chosen. Then `is_ready` is true. #}
{% macro _hidden_repairs(choices, versions, study) -%}
{%- set rows, named = [], [] -%}
{%- for variant in study.ablation.variants if variant.repair and variant.decides and variant.decides not in named -%}
    {%- do named.append(variant.decides) -%}
    {%- do rows.append([variant.decides, variant.version, variant.repair.column]) -%}
{%- endfor -%}
-- The first repair of each check, and whether some action was chosen for the check.
with assay_repairs as (
    select first_repair, column_name, place, assay_choices.action in ('remove', 'repair') as is_chosen
    from ({{ assay._constant_rows({'checked': 'text', 'first_repair': 'text', 'column_name': 'text'}, rows or [[none, none, none]]) }}) as assay_first
    join {{ choices }} as assay_choices on assay_choices.check_name = checked
    join {{ versions }} as assay_versions on assay_versions.version = first_repair
    where note is null
)

select first_repair as variant, place, column_name, is_ready
from (select *, row_number() over (partition by column_name order by is_chosen desc, place) > 1 as is_ready from assay_repairs) as assay_ranked
where not is_chosen
order by {{ assay._sorted_text('column_name') }}, place
{%- endmacro %}


{# One row for each action that a trial `adds`: `version`, `check_name`, the trial's `gain`, that change as `delta`, `low` and `high`,
   and `is_kept`. A chosen action is kept if it still gains beside the others: clearly, or at least half of what it gained alone.
   A hidden repair has passed no test yet, so it must gain more than the tolerance, at a level that allows for all the candidates. #}
{% macro _ablation_trials(scores, versions, holdout, choices, study) -%}
{%- set n_candidates = study.ablation.variants | selectattr('decides') | list | length -%}
-- Each trial, with the length of the name of its base.
with assay_names as (
    select distinct version, length(version) - position('+' in reverse(version)) as base_length
    from {{ scores }}
    where version like {{ assay._literal(assay._trial_prefix() ~ '%') }}
),

-- What it adds, and to what.
assay_trials as (
    select assay_names.version, assay_added.version as adds, assay_added.decides as check_name,
        case when base_length < {{ assay._trial_prefix() | length }} then 'full' else substr(assay_names.version, 1, base_length) end as base
    from assay_names
    join {{ versions }} as assay_added
        on '&' || substr(assay_names.version, base_length + 2) || '&' like '%&' || {{ assay._text('assay_added.place') }} || '&%'
),

-- The trials as versions, each compared with its base. The first base is a variant or the full table.
assay_compared as {{ assay._materialized() }} (
    select {{ assay._combined_version('version', 'version', 'base', {'place': '1000000 + row_number() over (order by version)'}) }}
    from (select distinct version, base from assay_trials) as assay_tried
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
    select variant as version, metric, delta * {{ assay._direction(study) }} as gain, delta, low, high, p
    from ({{ assay._effects_of_some(scores, 'assay_compared', holdout, study) }}) as assay_effects
    {%- if assay._primary_metric(study) %}
    where metric = {{ assay._literal(assay._primary_metric(study)) }}
    {%- endif %}
)

select assay_trials.version, adds, assay_trials.check_name, gain, assay_gains.delta, assay_gains.low, assay_gains.high,
    coalesce(case when assay_choices.action in ('remove', 'repair') then gain > 0 and (p < 0.1 or gain >= abs(assay_choices.delta) / 2)
        else gain > {{ assay._double(study.ablation.tolerance or 0) }} and p * {{ n_candidates }} < 0.05 end, false) as is_kept
from assay_trials
join assay_gains on assay_gains.version = assay_trials.version
left join {{ choices }} as assay_choices on assay_choices.check_name = assay_trials.check_name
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
