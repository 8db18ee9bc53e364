{# What must still be trained, given the scores so far: version, repeat and fold. A fold is one of the other holdouts. #}
{% macro _ablation_wanted(scores, versions, holdout, study, ignores_seed=false) -%}
{%- set ablation = study.ablation -%}
{%- set confirms = ablation.holdout_kind == 'share' -%}
{%- if not ablation.auto and not confirms -%}
    {%- do return(assay._constant_rows({'version': 'text', 'repeat': 'bigint', 'fold': 'bigint'}, [['full', 0, 0]]) ~ '\nwhere false') -%}
{%- endif -%}
{%- set first = assay._looks(study)[0] -%}
{#- Repeats are spent on the primary metric, and other holdouts on bare numbers. No other score is read. #}
{%- set primary = assay._primary_metric(study) -%}
{%- set metrics = ablation.metrics | selectattr('name', 'eq', primary) | list if ablation.auto else [] -%}
{%- set is_read = 'false' if not ablation.auto else 'true' if not primary else 'metric = ' ~ assay._literal('prediction' if metrics else primary) -%}
{%- set narrowed = dict(study, ablation=dict(ablation, metrics=metrics, metric=primary)) -%}
{%- set contrasts = assay._contrasts('assay_read', versions, holdout, narrowed, true if ablation.auto else none) -%}
{%- set slots = [] -%}
{%- for repeat in range(ablation.repeats if ablation.auto else 0) %}{% do slots.append([repeat, none]) %}{% endfor -%}
{%- for fold in range(1, assay._other_holdouts() + 1) if confirms %}{% do slots.append([0, fold]) %}{% endfor -%}
with
-- The scores that can ask for more training.
assay_read as {{ assay._not_materialized() }} (
    select * from {{ scores }} as assay_scores where assay_row is null or {{ is_read }}
),

-- What each variant needs next.
assay_steps as (
    {{ assay._next_steps(contrasts, versions, narrowed, ignores_seed) }}
),

-- Every variant starts with two repeats. Thresholds and Shapley values need more, whatever the tests show.
assay_needs as (
    select assay_variant.version, tested, control, reference, chance_from,
        greatest(coalesce(n_fixed, 0), {{ first if ablation.shapley else "case when action = 'corrupt' then " ~ first ~ ' else 2 end' }}) as n_fixed,
        coalesce(n_drawn_repeats, 0) as n_drawn_repeats, other_control
    from {{ versions }} as assay_variant
    left join (
        select variant, max(n_fixed) as n_fixed, max(n_drawn_repeats) as n_drawn_repeats, max(other_control) as other_control
        from assay_steps
        group by 1
    ) as assay_most on variant = assay_variant.version
    where kind <> 'control' and note is null
),

-- The same for each version that is trained.
assay_asked as (
    select scored_as as version,
        max(case when assay_member.version in (assay_needs.version, assay_needs.tested, assay_needs.reference, 'full')
            then n_fixed else n_drawn_repeats end) as n_repeats,
        max(case when other_control is not null and assay_member.version in (assay_needs.tested, other_control) then 1 else 0 end) as is_confirmed
    from assay_needs
    join {{ versions }} as assay_member on assay_member.version in (
        assay_needs.version, 'full', assay_needs.tested, assay_needs.control, assay_needs.reference, assay_needs.chance_from)
    group by 1
),

-- What has been trained.
assay_done as (
    select distinct version, repeat, {{ 'coalesce(fold, 0)' if confirms else 0 }} as fold from {{ scores }} as assay_scores
),

-- The repeats and the other holdouts that there can be.
assay_slots as (
    {{ assay._constant_rows({'repeat': 'bigint', 'fold': 'bigint'}, slots) }}
)

select assay_asked.version, assay_slots.repeat, assay_slots.fold
from assay_asked
cross join assay_slots
left join assay_done on assay_done.version = assay_asked.version and assay_done.repeat = assay_slots.repeat
    and assay_done.fold = coalesce(assay_slots.fold, 0)
where assay_done.version is null and case when assay_slots.fold is null then assay_slots.repeat < n_repeats else is_confirmed = 1 end
order by assay_slots.fold nulls first, assay_slots.repeat, {{ assay._sorted_text('assay_asked.version') }}
{%- endmacro %}


{# For each row of `contrasts`: the repeats that its fixed versions (n_fixed) and its random removal (n_drawn_repeats) should have,
   and other_control, the version to hold it against on the other holdouts if it needs them.

   These rules only decide where trainings go. They cannot raise the error rate, since each look has its own share of it. #}
{% macro _next_steps(contrasts, versions, study, ignores_seed) -%}
{%- set looks = assay._looks(study) -%}
{%- set primary = assay._primary_metric(study) -%}
{%- set cell = 'partition by metric, assay_grain_number, stratum' -%}
with
-- The tests so far. A cell under min_n gets no verdict, so it asks for nothing.
assay_so_far as (
    {%- set judged = 'select * from (\n' ~ contrasts ~ '\n) as assay_all where assay_grain_number = 1 or n >= ' ~ study.ablation.min_n %}
    {{ assay._verdicts(judged, versions, study, family=['metric', 'assay_grain_number = 1'], verdict_only=true) }}
),

-- Two repeats measure training noise poorly, so a screened variant is given at least the mean of all.
assay_screens as {{ assay._materialized() }} (
    select *, {{ assay._rough_quantile() }} as z,
        case when is_screened = 0 then se else sqrt(holdout_variance + chance_floor
            + greatest(u2, coalesce(avg(case when action <> 'corrupt' then u2 end) over ({{ cell }}), 0))
            / repeats) end as screen_se,
        {{ assay._satterthwaite([['repeat_variance', 'last_repeat_df'], ['screen_variance', 'last_repeat_df'], ['holdout_variance', 'row_df']]) }} as last_df
    from (
        select *, least(tail_df, {{ [1, looks[-1] - 1] | max }}) as last_repeat_df
        from assay_so_far
    ) as assay_at_last
),

-- An open result is promising if it is half way to what the last look would ask, and stands out from the noise of the holdout.
-- Repeats do little for one that is mostly that noise.
assay_promises as {{ assay._materialized() }} (
    select *, case when own_p_adjusted >= 0.05 and abs(delta) > (z - 1) * sqrt(holdout_variance) and abs(delta) > 2 * sqrt(fold_variance)
            and abs(delta) > (z - 1) / 2 * screen_se and (is_screened = 1 or own_p_adjusted < 0.25 or 3 * repeat_variance > holdout_variance)
        then case when 2 * abs(delta) > screen_se * {{ assay._t_quantile('0.05e0 / greatest(1, n_tests)', 'last_df') }} then 1 else 0 end
        else 0 end as is_promising
    from assay_screens
),

-- Until some controls are trained there is no scale for chance, so the two largest effects go first.
-- A screened variant that may prove negligible gets more repeats, or controls if the spread borrowed from others is in the way.
assay_outlooks as (
    select *, case
        when {{ 'metric <> ' ~ assay._literal(primary) ~ ' or ' if primary }}abs(delta) + margin <= tolerance then 'stop'
        when is_promising = 1 then case when pool_weight > 0 or drawn is null or dense_rank() over (
            {{ cell }}, is_promising order by abs(delta) / sqrt(size) desc nulls last, pair) <= 2
            then 'look' else 'wait' end
        when is_screened = 1 and abs(delta) + 2 * sqrt(holdout_variance + fold_variance) < tolerance
            then case when repeats < {{ looks[0] }} and paired_variance > chance_floor then 'repeat' else 'look' end
        else 'stop' end as outlook
    from assay_promises
),

-- The repeats of the next look.
assay_looks as (
    select *, case
        {%- if ignores_seed %}
        when drawn is null and action <> 'corrupt' then {{ looks[-1] }}
        {%- endif %}
        when is_screened = 1 then {{ looks[0] }}
        {%- for look in looks[1:] %}
        when repeats < {{ look }} then {{ look }}
        {%- endfor %}
        else {{ looks[-1] }} end as next_look
    from assay_outlooks
)

select variant, metric,
    case outlook when 'look' then next_look when 'repeat' then least(2 * repeats - 1, {{ looks[0] }}) else 0 end as n_fixed,
    case outlook when 'look' then next_look else 0 end as n_drawn_repeats,
    case when needs_holdouts = 1 then control end as other_control
from assay_looks
{%- endmacro %}
