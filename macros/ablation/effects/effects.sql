{% macro _ablation_effects(scores, versions, holdout, study) -%}
select variant, metric, {{ assay._effect_columns() }}
from ({{ assay._verdicts(scores, versions, none, study) }}) as assay_verdicts
order by {{ assay._sorted_text('metric') }}, place
{%- endmacro %}


{# Empty unless the hook scores each row. #}
{% macro _ablation_stratum_effects(scores, versions, holdout, study) -%}
select variant, metric, grain, stratum, n, {{ assay._effect_columns() }}
from ({{ assay._verdicts(scores, versions, holdout, study) }}) as assay_verdicts
order by {{ assay._sorted_text('metric') }}, place, assay_grain_number, {{ assay._sorted_text('stratum') }}
{%- endmacro %}


{% macro _effect_columns() -%}
n_removed, mean, sd, delta_vs_full, control_mean, delta, low, high, p, p_adjusted, verdict,
    paired_low, paired_high, paired_p, paired_p_adjusted, full_low, full_high, tested, control
{%- endmacro %}


{# The test of each variant, per metric, and with a `holdout` per cell. docs/statistics.md derives it. #}
{% macro _verdicts(scores, versions, holdout, study) -%}
{%- set repeats = study.ablation.repeats -%}
{%- set discount = [0.0, 1 - 2 / repeats ** 0.5] | max -%}
{%- set df = assay._double(repeats - 1) -%}
{%- set competes = 'n >= ' ~ (study.ablation.min_n if holdout else 0) -%}
with assay_contrasts as (
    {{ assay._contrasts(scores, versions, holdout, study) }}
),

assay_variances as (
    select assay_contrasts.*, place, n_removed, check_name, tested, control, reference,
        s2 / {{ repeats }} as paired_variance,
        {#- Where the control is the reference, no rows were drawn against a fixed set. #}
        s2 / {{ repeats }} + case when control = reference then 0
            else greatest(0, s2 - {{ assay._literal(discount) }} * u2) end as repeat_variance,
        full_s2 / {{ repeats }} as full_variance,
        case when strategy = 'inject' then 0 else row_variance end as holdout_variance,
        case when strategy = 'inject' then 0 else full_row_variance end as full_holdout_variance
    from assay_contrasts
    join {{ versions }} as assay_versions on assay_versions.version = assay_contrasts.variant
),

assay_errors as {{ assay._materialized() }} (
    select *,
        sqrt(repeat_variance + holdout_variance) as se,
        {{ assay._satterthwaite([['repeat_variance', df], ['holdout_variance', 'n - 1']]) }} as df,
        sqrt(paired_variance) as paired_se,
        sqrt(full_variance + full_holdout_variance) as full_se,
        {{ assay._satterthwaite([['full_variance', df], ['full_holdout_variance', 'n - 1']]) }} as full_df
    from assay_variances
),

assay_tested as {{ assay._materialized() }} (
    select *,
        {{ assay._difference_p('delta', 'se', 'df') }} as p,
        {{ assay._difference_p('delta', 'paired_se', df) }} as paired_p,
        se * {{ assay._t_quantile('0.05', 'df') }} as margin,
        paired_se * {{ assay._t_quantile('0.05', df) }} as paired_margin,
        full_se * {{ assay._t_quantile('0.05', 'full_df') }} as full_margin
    from assay_errors
),

assay_competing as (
    select *, case when {{ competes }} then p end as competing_p, case when {{ competes }} then paired_p end as competing_paired_p
    from assay_tested
),

assay_adjusted as (
    {{ assay._with_holm('assay_competing', 'competing_p', 'p_adjusted', ['metric']) }}
),

assay_both_adjusted as (
    {{ assay._with_holm('assay_adjusted', 'competing_paired_p', 'paired_p_adjusted', ['metric']) }}
),

assay_judged as (
    select *, case when {{ repeats }} >= 3 and p_adjusted is not null and {{ assay._direction(study) }} is not null then
        case when p_adjusted >= 0.05 then 'inconclusive' when delta * {{ assay._direction(study) }} > 0 then 'helps' else 'hurts' end
        end as alone
    from assay_both_adjusted
)

select variant, metric, grain, stratum, assay_grain_number, place, n, n_removed, mean, sd, delta_vs_full, control_mean,
    delta, delta - margin as low, delta + margin as high, p, p_adjusted,
    case when alone = 'inconclusive' and tested <> variant
        and max(case when variant = check_name and alone = 'helps' then 1 end) over (partition by check_name, metric, grain, stratum) = 1
        then 'redundant' else alone end as verdict,
    delta - paired_margin as paired_low, delta + paired_margin as paired_high, paired_p, paired_p_adjusted,
    delta_vs_full - full_margin as full_low, delta_vs_full + full_margin as full_high, tested, control
from assay_judged
{%- endmacro %}


{% macro _difference_p(difference, se, df) -%}
    case when {{ se }} = 0 then case when {{ difference }} = 0 then 1 else 0 end
        else {{ assay._t_p_value('(' ~ difference ~ ' / nullif(' ~ se ~ ', 0))', df) }} end
{%- endmacro %}


{# The degrees of freedom of a sum of variances, from [variance, its degrees of freedom] pairs, rounded
   down. The nudge keeps a whole number from falling to the one below by a rounding error. #}
{% macro _satterthwaite(parts) -%}
    {%- set total = '(' ~ parts | map('first') | join(' + ') ~ ')' -%}
    case when {{ total }} > 0 then floor(1e-7 + 1 / (
        {%- for variance, df in parts %}{{ ' + ' if not loop.first }}case when {{ variance }} > 1e-30 * {{ total }}
            then power({{ variance }} / {{ total }}, 2) / nullif({{ df }}, 0) else 0 end{% endfor %}))
        else {{ parts[0][1] }} end
{%- endmacro %}
