{# The test of each row of `contrasts`, a select of _contrasts. docs/statistics.md derives it.
   Rows that share the `family` (SQL) are adjusted together, and one with fewer than `min_n` rows behind it is not judged.
   `verdict_only` spares the paired test, and every interval that no tolerance is held against. #}
{% macro _verdicts(contrasts, versions, study, family=['metric'], min_n=0, verdict_only=false) -%}
{%- set ablation = study.ablation -%}
{%- set confirms = ablation.holdout_kind == 'share' -%}
{%- set primary = assay._primary_metric(study) -%}
{%- set select -%}
with
{{ assay._variance_steps(contrasts, versions) }},

-- Standard errors and their degrees of freedom.
assay_errors as (
    select *,
        sqrt(repeat_variance + screen_variance + holdout_variance) as plain_se,
        {{ assay._satterthwaite([['repeat_variance', 'repeat_df'], ['screen_variance', 'least(4, tail_df)'], ['holdout_variance', 'row_df']], 1) }} as df,
        sqrt(paired_variance) as paired_se,
        sqrt(full_variance + full_holdout_variance) as full_se,
        {{ assay._satterthwaite([['full_variance', 'paired_df'], ['full_holdout_variance', 'row_df']]) }} as full_df
    from assay_variances
),

-- Random removals that all score alike are no proof. Two rows of the holdout could have gone the other way.
assay_floored as {{ assay._materialized() }} (
    select *,
        case when plain_se > rounding + 1e-7 * abs(delta) then plain_se
            when x2 is not null and delta <> 0 and n_rows is not null then 2 * greatest(1, abs(mean)) / n_rows
            when plain_se is not null then 0 end as se
    from assay_errors
),

-- P-values and margins. With no spread and no count of rows, all that is known is the rank among the draws.
assay_tested as {{ assay._materialized() }} (
    select *,
        case when se = 0 and x2 is not null and delta <> 0 then 1 / (paired_df + 2) else {{ assay._difference_p('delta', 'se', 'df') }} end as own_p,
        {%- if verdict_only and not ablation.tolerance %}
        {{ assay._double('null') }} as margin
        {%- else %}
        case when se = 0 and x2 is not null and repeats < 20 then abs(delta) else se * {{ assay._t_quantile('0.05', 'df') }} end as margin
        {%- endif %}
        {%- if not verdict_only %},
        {{ assay._difference_p('delta', 'paired_se', 'paired_df') }} as paired_p,
        paired_se * {{ assay._t_quantile('0.05', 'paired_df') }} as paired_margin,
        full_se * {{ assay._t_quantile('0.05', 'full_df') }} as full_margin
        {%- endif %}
    from assay_floored
),

-- The tests that count: one for versions with the same rows. A screened variant has had no test, but keeps its place.
assay_competing as (
    select *,
        case when place = pair and n >= {{ min_n }} and own_p is not null
            then case when is_screened = 1 then 1
                else least(1, own_p / {{ assay._look_share(study) }}) end end as competing_p
        {%- if not verdict_only %},
        case when place = pair and n >= {{ min_n }} then paired_p end as competing_paired_p
        {%- endif %}
    from assay_tested
),

-- The adjustment of Holm.
assay_adjusted as (
    {{ assay._with_holm('assay_competing', 'competing_p', 'holm_p', family) }}
),
{% if not verdict_only %}
-- The same for the plain paired test.
assay_both_adjusted as (
    {{ assay._with_holm('assay_adjusted', 'competing_paired_p', 'paired_holm_p', family) }}
),
{% endif %}
-- Each variant takes the result of its test. The tolerance is in the units of the primary metric.
assay_shared as (
    select *,
        max(holm_p) over (partition by metric, assay_grain_number, stratum, pair) as own_p_adjusted,
        {%- if not verdict_only %}
        max(paired_holm_p) over (partition by metric, assay_grain_number, stratum, pair) as paired_p_adjusted,
        {%- endif %}
        count(competing_p) over (partition by {{ family | join(', ') }}) as n_tests,
        case when {{ 'metric = ' ~ assay._literal(primary) if primary else 'min(metric) over () = max(metric) over ()' }}
            then {{ assay._double(assay._literal(ablation.tolerance)) }} end as tolerance,
        {{ assay._direction(study) }} as direction
    from assay_{{ 'both_' if not verdict_only }}adjusted
),

-- A finding on bare numbers from one drawn holdout has to stand on other holdouts.
assay_claimed as (
    select *,
        {%- if confirms %}
        case when is_bare = 1 and action <> 'corrupt' and {{ ablation.repeats }} >= 3
            and (own_p_adjusted < 0.05 or abs(delta) + margin <= tolerance) then 1 else 0 end as needs_holdouts
        {%- else %} 0 as needs_holdouts{% endif %}
    from assay_shared
),

{{ assay._confirming_steps(ablation.holdout_kind) }},

-- The verdict of each variant by itself.
assay_judged as (
    select *, case
        when {{ ablation.repeats }} < 3 or p_adjusted is null or direction is null or (needs_holdouts = 1 and other_delta is null) then null
        when low >= -tolerance and high <= tolerance then 'negligible'
        when p_adjusted >= 0.05 then 'inconclusive'
        when delta * direction > 0 then 'helps'
        else 'hurts' end as alone
    from assay_confirmed
)

select *,
    case when alone in ('inconclusive', 'negligible') and tested <> variant
        and max(case when variant = check_name and alone = 'helps' then 1 end) over (partition by check_name, metric, grain, stratum) = 1
        then 'redundant' else alone end as verdict
    {%- if not verdict_only %},
    delta - paired_margin as paired_low, delta + paired_margin as paired_high,
    delta_vs_full - full_margin - (delta - margin - low) as full_low, delta_vs_full + full_margin + (high - (delta + margin)) as full_high
    {%- endif %}
from assay_judged
{%- endset -%}
{{ assay._resolved_apart(select) }}
{%- endmacro %}


{# CTEs from assay_claimed to assay_confirmed, which has p, p_adjusted, low and high.

   Bare numbers have no noise of rows, so a second test asks whether the effect holds from fold to fold, or on other holdouts.
   It has too few degrees of freedom to join the first. Both must show the effect, so p is the greater of two and the interval
   reaches over both. Other holdouts are a second sample of an effect whose sign is known, so their test is one-sided. #}
{% macro _confirming_steps(holdout_kind) -%}
{%- if holdout_kind in ['share', 'folds'] -%}
{%- set second = {'delta': 'other_delta', 'se': 'other_se', 'df': assay._other_holdouts() - 1, 'when': 'needs_holdouts = 1', 'sides': 1}
    if holdout_kind == 'share' else {'delta': 'delta', 'se': 'sqrt(fold_variance)', 'df': 'row_df', 'when': 'fold_variance > 0', 'sides': 2} -%}
-- The second test of bare numbers.
assay_other_tests as {{ assay._materialized() }} (
    select *, {{ second.delta }} as second_delta,
        case when {{ second.when }} then {{ assay._difference_p(second.delta, second.se, second.df) }} end as second_p,
        case when {{ second.when }} then {{ second.se }} * {{ assay._t_quantile(0.1 / second.sides, second.df) }} end as second_margin
    from assay_claimed
),

-- The weaker of the two results counts.
assay_confirmed as (
    select *,
        {%- for name in ['p', 'p_adjusted'] %}
        case when second_p is null then own_{{ name }} else greatest(own_{{ name }},
            {{ 'second_p' if second.sides == 2 else 'case when second_delta * sign(delta) > 0 then second_p / 2 else 1 - second_p / 2 end' }})
            end as {{ name }},
        {%- endfor %}
        case when second_delta - second_margin < delta - margin then second_delta - second_margin else delta - margin end as low,
        case when second_delta + second_margin > delta + margin then second_delta + second_margin else delta + margin end as high
    from assay_other_tests
)
{%- else -%}
-- The user fixed the test, so there is no second one.
assay_confirmed as (
    select *, own_p as p, own_p_adjusted as p_adjusted, delta - margin as low, delta + margin as high from assay_claimed
)
{%- endif %}
{%- endmacro %}


{% macro _difference_p(difference, se, df) -%}
    case when {{ se }} = 0 then case when {{ difference }} = 0 then 1 else 0 end
            else {{ assay._t_p_value('(' ~ difference ~ ' / nullif(' ~ se ~ ', 0))', df) }} end
{%- endmacro %}
