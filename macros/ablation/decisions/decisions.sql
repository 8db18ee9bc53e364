{# One row per check: its choice, unless the trials showed that it adds nothing to the other actions, or that another fault hid it. #}
{% macro _ablation_decisions(choices, trials, study) -%}
-- The checks whose choice a trial overturns.
with assay_overturned as (
    select assay_trials.*
    from {{ trials }} as assay_trials
    join {{ choices }} as assay_choices on assay_choices.check_name = assay_trials.check_name
    where is_kept <> (action in ('remove', 'repair'))
)

select assay_choices.check_name, case when is_kept then 'repair' when not is_kept then 'keep' else action end as action,
    coalesce(adds, variant) as variant,
    {%- for name in ['delta', 'low', 'high'] %}
    case when is_kept then assay_overturned.{{ name }} else assay_choices.{{ name }} end as {{ name }},
    {%- endfor %}
    case when coalesce(adds, variant) = variant then harms end as harms,
    case
        when is_kept then 'It clearly helps once the other faults of its column are mended too. The change shown is from that trial.'
        when not is_kept and gain < 0 then 'It helps alone, but it makes the other chosen actions worse.'
        when not is_kept then 'It helps alone, but it adds nothing clear to the other chosen actions.'
        else reason end as reason
from {{ choices }} as assay_choices
left join assay_overturned on assay_overturned.check_name = assay_choices.check_name
order by case assay_choices.check_name{% for check in study.checks %}
    when {{ assay._literal(check.name) }} then {{ loop.index }}{% endfor %} end
{%- endmacro %}


{# `versions`, and the version `recommended`, which takes every action of the decisions. There is none where nothing is to be done,
   or where several actions were never trained together. #}
{% macro _final_versions(versions, flags, decisions, trials, study) -%}
-- The variants whose actions are taken.
with assay_taken as (
    select version, scored_as, assay_versions.action, n_removed, share_removed
    from {{ versions }} as assay_versions
    join {{ decisions }} as assay_decisions on assay_decisions.variant = assay_versions.version
    where assay_decisions.action in ('remove', 'repair')
),

-- The rows that they remove, and those that they repair and keep.
assay_changed as (
    select count(case when is_removed = 1 then 1 end) as n_removed, count(case when is_removed = 0 then 1 end) as n_repaired
    from (
        select max(case when action = 'remove' then 1 else 0 end) as is_removed
        from {{ flags }} as assay_flags
        join assay_taken on assay_taken.version = assay_flags.version
        group by assay_row
    ) as assay_rows
),

-- Whose scores it has: those of its one variant, or of the last trial that was kept, whose name has a sign before each action.
assay_recommended as (
    select *, case when n_taken = 1 then only_variant
        when n_taken = length(last_kept) - length(replace(replace(last_kept, '+', ''), '&', '')) then last_kept end as scored_as
    from (select count(*) as n_taken, max(scored_as) as only_variant, max(share_removed / nullif(n_removed, 0)) as row_share from assay_taken) as assay_own
    cross join (select max({{ assay._sorted_text('version') }}) as last_kept from {{ trials }} where is_kept) as assay_kept
    cross join assay_changed
)

select {{ assay._version_row({}, inherits=true) }}
from {{ versions }}
union all
select {{ assay._combined_version("'recommended'", 'scored_as', "'full'", {
    'description': "'with the chosen actions together'", 'n_removed': 'n_removed', 'n_repaired': 'n_repaired',
    'share_removed': 'coalesce(n_removed * row_share, 0)', 'flagged': "case when n_taken > 1 then 'together' end"}) }}
from assay_recommended
where scored_as is not null
{%- endmacro %}


{# What `recommended` gains over the full table, with the columns of `effects`. Its actions were picked for scoring well on these very
   rows, so the interval is widened by Bonferroni's rule over all that could have been picked. #}
{% macro _recommended_effects(scores, final_versions, holdout, study) -%}
with assay_compared as {{ assay._materialized() }} (
    select * from {{ final_versions }} where version in ('full', 'recommended')
),

-- How much wider the interval is for the choice.
assay_widening as {{ assay._materialized() }} (
    select {{ assay._t_quantile('(' ~ assay._double('0.05') ~ ' / n_candidates)', 1000) }} / {{ assay._t_quantile('0.05', 1000) }} as widening
    from (select greatest(1, count(distinct scored_as)) as n_candidates from {{ final_versions }} where decides is not null and note is null) as assay_counted
)

select variant, metric
    {%- for name in assay._overall_effect_columns() %},
    {{ 'delta + widening * (' ~ name ~ ' - delta) as ' if name in ['low', 'high', 'full_low', 'full_high'] }}{{ name }}
    {%- endfor %}
from ({{ assay._effects_of_some(scores, 'assay_compared', holdout, study) }}) as assay_effects
cross join assay_widening
order by {{ assay._sorted_text('metric') }}
{%- endmacro %}


{% macro _overall_effect_columns() %}
    {% do return(assay._effect_columns().split(',') | map('trim') | list + ['repeats', 'beats_full', 'preference', 'settled_by', 'needed', 'reason']) %}
{% endmacro %}


{# The variants' effects. A study with repairs lists `recommended` after them. #}
{% macro _listed_effects(effects, recommended, study) -%}
{%- for relation in [effects, recommended if study.ablation.repairs else none] if relation %}
select variant, metric, {{ assay._overall_effect_columns() | batch(10) | map('join', ', ') | join(',\n    ') }}
from {{ relation }}
{{ 'union all' if not loop.last }}
{%- endfor %}
{%- endmacro %}


{# What follows `from` for the versions that results list. Without repairs, `recommended` is among them only if it was trained. #}
{% macro _listed_versions(versions, final_versions, study) -%}
(select * from {{ final_versions or versions }}{{ " where version <> 'recommended' or flagged is not null" if not study.ablation.repairs }})
{%- endmacro %}


{% macro _listed_evaluations(scores, versions, holdout, final_versions, study) -%}
with assay_listed as (
    select * from {{ assay._listed_versions(versions, final_versions, study) }} as assay_final
)

select * from ({{ assay._ablation_evaluations(scores, 'assay_listed', holdout, study) }}) as assay_scored
{%- endmacro %}
