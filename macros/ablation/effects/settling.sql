{# CTEs from assay_verdicts to assay_explained, which adds what would settle an open result.

   settled_by   'repeats' or 'rows', whichever more of would do it; NULL where neither would
   needed       roughly how many of them, if the effect is as large as it looks
   reason       that as a sentence, or why there is no verdict, or what a verdict is limited to #}
{% macro _settling_steps(study) -%}
{%- set ablation = study.ablation -%}
{%- set more_rows = 'Score more rows with holdout: {folds: 5}' if ablation.holdout_kind in ['share', 'latest', 'table'] else 'That takes a larger table' -%}
-- The variance at which an effect of this size would be clear, or clearly within the tolerance.
-- What is left of it after the luck of a fixed set of rows, which neither repeats nor rows remove.
assay_room as (
    select *, {{ assay._power('clear_se', 2) }} - greatest(chance_floor, excess) as room
    from (
        select *, greatest(abs(delta) / {{ assay._rough_quantile() }},
            (coalesce(tolerance, 0) - abs(delta)) / 2.5e0) as clear_se,
            holdout_variance + fold_variance as scoring_variance
        from assay_verdicts
    ) as assay_clear
),

-- The repeats or rows that would bring the other parts into that room. Training noise leaves a drawn comparison slowly.
assay_needs as (
    select *, case when verdict = 'inconclusive' and room > 1e-6 * (se * se + scoring_variance) and se > 0 then case
        when scoring_variance > room / 2 then n_rows * greatest(2, 2 * scoring_variance / room)
        else greatest(2 * repeats, 5, s2 / (room - scoring_variance),
            case when drawn is null then 0 else power(least(greatest(2 * u2 / (room - scoring_variance), 1), 1000), 2) end) end
        end as amount,
        case when scoring_variance > room / 2 then 'rows' else 'repeats' end as unit
    from assay_room
),

-- Rounded up to one digit, and given only where a study could have so many.
assay_rounded as (
    select *, case when needs_holdouts = 0 and amount <= case when unit = 'rows' then 1000 * n_rows else 1000 end
        then {{ assay._bigint('ceil(amount / power(10, floor(log10(amount))) - 1e-9) * power(10, floor(log10(amount)))') }} end as needed
    from assay_needs
),

-- The same in words.
assay_explained as (
    select *, case when needed is not null then unit end as settled_by, case
        when {{ ablation.repeats }} < 3 then 'A verdict needs three repeats.'
        when direction is null then 'A verdict needs higher_is_better for this metric. Stating it needs no new training.'
        when verdict is null then 'The hook gives one number on one drawn holdout, which may be a lucky one. '
            || 'Return predictions or a score for each row, use holdout: {folds: 5}, or let assay call the hook, so that it can try other holdouts.'
        when verdict = 'inconclusive' then case
            when needs_holdouts = 1 then 'It shows on this holdout, but not on others. Return predictions, and use holdout: {folds: 5}.'
            when delta = 0 and se = 0 then 'The score does not change at all.'
            when se = 0 then 'The random removals all score alike, so only its rank among them counts. That needs '
                || {{ assay._text('20 * n_tests') }} || ' repeats, or a score for each holdout row.'
            when unit = 'rows' and needed is not null
                then 'About ' || {{ assay._text('needed') }} || ' scored rows would settle it, and more repeats would not. {{ more_rows }}.'
            when is_screened = 1 and (tolerance is null or needed is null) and abs(delta) > 3 * se
                then 'It was given no control, since repeats are spent on the primary metric. Name this one as metric, or fix the repeats.'
            when needed is not null
                then 'About ' || {{ assay._text('needed') }} || ' repeats would settle it.{{ ' Give repeats that number in place of auto.' if ablation.auto }}'
            else 'The change is too small beside chance for more repeats or rows to settle it.'
                || case when tolerance is null then ' Give a tolerance to learn whether it is negligible.' else '' end end
        {%- if ablation.holdout_kind not in ['share', 'folds'] %}
        when is_bare = 1 and action <> 'corrupt' then 'The hook gives one number, so this holds for its test data and may not for other data.'
        {%- endif %}
        end as reason
    from assay_rounded
)
{%- endmacro %}


{# A little over the standard errors that an effect needs among n_tests: 2.4 alone, and 3.5 among twenty. It plans, and judges nothing. #}
{% macro _rough_quantile() -%}
    sqrt(2 * ln({{ assay._double('20 * greatest(1, n_tests)') }}))
{%- endmacro %}
