{% macro worst_stratum(rollup, metric, keys, min_n=30, higher_is_better=none, within=none) %}
{%- if metric is not none -%}
    {%- set name = assay._name(metric, 'worst_stratum', 'metric') -%}
    {%- set stated = higher_is_better.get(name) if higher_is_better is mapping else higher_is_better -%}
    {%- set higher_is_better = assay._required_direction(name, stated, 'worst_stratum') -%}
{%- endif -%}
{{ assay._ranked_cells(rollup, metric, keys, min_n, higher_is_better, within) }}
{% endmacro %}


{# Whether higher is better for a metric, as stated or as its name makes certain. Refuses where neither says. #}
{% macro _required_direction(name, stated, macro) %}
    {% set higher = assay._known_direction(name) if stated is none else assay._boolean(stated, macro, 'higher_is_better') %}
    {% if higher is none %}
        {% do assay._refuse(macro, 'say whether a higher ' ~ assay._shown(name) ~ ' is better: set higher_is_better '
            ~ 'to true or false (in a command, --higher-is-better or --lower-is-better).') %}
    {% endif %}
    {% do return(higher) %}
{% endmacro %}


{# A metric with no direction has a lowest and a highest cell, and no worst. Ties go by the columns in `ties`. #}
{% macro _ranked_cells(rollup, metric, keys, min_n, higher_is_better, within=none, ties=['stratum']) %}
{%- set rollup = assay._source(rollup, 'worst_stratum') -%}
{%- set keys = assay._strata(keys, 'worst_stratum', 'keys') | map(attribute='name') | list -%}
{%- set within = assay._columns(within, 'worst_stratum', 'within') -%}
{%- do assay._whole_number(min_n, 'worst_stratum', 'min_n') -%}
{%- do assay._study_directions(higher_is_better, none, 'worst_stratum') -%}
{%- do assay._refuse_output_clash(within + keys, assay._rollup_columns() + ['role', 'selected_from'], 'worst_stratum') -%}

{%- set family = assay._quoted_names(within) + ['metric'] -%}
{%- set columns = family + ['estimator', 'grain', 'stratum'] + assay._quoted_names(keys) + ['n', 'k', 'point'] -%}
{%- set is_metric = 'true' if metric is none else 'metric = ' ~ assay._literal(metric) -%}
{%- set is_eligible = '(point is not null and n >= ' ~ [min_n, 1] | max ~ ')' -%}
{#- The keys may be given in any order, so the grain is not matched by its name. A cell has a value for every key,
    and the length of the name shows that it has no further keys. #}
{%- set is_grain -%}
    {%- for key in assay._quoted_names(keys) %}{{ key }} is not null and {% endfor -%}
    {{ 'length(grain) = ' ~ keys | join(', ') | length if keys else "stratum = 'overall'" }}
{%- endset -%}
{%- set wilson = assay._wilson('point', 'effective_n', 'assay_quantile') -%}
{%- set corrected = assay._corrected_wilson('point', 'effective_n', 'assay_quantile') -%}
{%- set skew_t = assay._skew_t('point', 'standard_error', 'skewness', 'effective_n', 'assay_quantile') -%}

with
-- Stops the query if the rollup lacks the metric or the grain.
assay_found as (
    select case
        when count(*) > 0 and count(case when {{ is_metric }} then 1 end) = 0
        then {{ assay._fail([
            'the rollup has no metric ' ~ assay._shown(metric) ~ '. Name one that it has, such as ', 'min(metric)', '.']) }}
        when max(case when {{ is_metric }} then n end) > 0
            and count(case when {{ is_metric }} and {{ is_grain }} then 1 end) = 0
        then {{ assay._fail([
            'the rollup has no cells of the grain ' ~ assay._shown(keys | join(', ') or 'overall') ~ '. Add it to the rollup with sets.']) }}
        else 0 end as assay_faults
    from {{ rollup }}
),

-- The cells of the grain. The direction is 1 where higher is better, -1 where lower is, and NULL where that is not known.
assay_candidates as (
    select {{ columns | join(', ') }}, low, high, effective_n, standard_error, skewness, confidence_level,
        {{ is_eligible }} as assay_is_eligible,
        {{ assay._direction({'ablation': {'higher_is_better': higher_is_better, 'metrics': []}}) }} as assay_direction
    from {{ rollup }}
    where ({{ is_metric }} and {{ is_grain }}) or (select assay_faults from assay_found) > 0
),

-- The merit of each cell, and the lowest among the cells that compete.
assay_extremes as (
    select *, point * coalesce(assay_direction, 1) as assay_merit,
        min(case when assay_is_eligible then point * coalesce(assay_direction, 1) end) over (partition by {{ family | join(', ') }}) as assay_extreme
    from assay_candidates
),

-- Their order, worst first.
assay_ranked as (
    select *,
        count(*) over (partition by {{ family | join(', ') }}, stratum) as assay_copies,
        count(case when assay_is_eligible then 1 end) over (partition by {{ family | join(', ') }}) as selected_from,
        row_number() over (partition by {{ family | join(', ') }}
            order by assay_is_eligible desc,
                {{ assay._snapped('assay_merit', 'assay_extreme') }} nulls last,
                {%- for column in assay._quoted_names(ties) %}
                {{ assay._sorted_text(column) }}{{ ',' if not loop.last }}
                {%- endfor %}) as assay_rank
    from assay_extremes
),

-- The worst cell, or each end, gets an equal share of the error that the confidence allows.
assay_bonferroni as {{ assay._materialized() }} (
    select *,
        case when not assay_is_eligible then 'excluded'
            when assay_rank = 1 then case when assay_direction is null then 'lowest' else 'worst' end
            when assay_rank = selected_from and assay_direction is null then 'highest'
            else 'eligible' end as role,
        case when selected_from > 1 and (assay_rank = 1 or (assay_rank = selected_from and assay_direction is null))
            then (1 - confidence_level) / selected_from end as assay_alpha,
        case when estimator in ('skew_t', 'tail_t') then effective_n - 1 else {{ assay._normal_df() }} end as assay_df
    from assay_ranked
    where case when assay_copies > 1 then {{ assay._fail(['the rollup holds the cell ', 'stratum',
        ' twice. Filter it, or name in within the columns that tell the two apart.']) }} else 1 end = 1
),

-- The quantile for that share.
assay_widened as {{ assay._materialized() }} (
    select *, {{ assay._t_quantile('assay_alpha', 'assay_df') }} as assay_quantile
    from assay_bonferroni
),

-- The limits at that quantile. So far into the tail those of a rate can be too near, so it also gets a tail for its exact limits.
assay_approximate as {{ assay._materialized() }} (
    select *,
        {%- for limit in ['low', 'high'] %}
        case when assay_quantile is null then {{ limit }}
            when estimator = 'skew_t' then {{ skew_t[limit] }}
            when estimator = 'tail_t' then {{ assay._within_bounds(skew_t[limit], limit) }}
            when estimator = 'wilson_corrected' then {{ corrected[limit] }}
            else {{ wilson[limit] }} end as assay_{{ limit }},
        {%- endfor %}
        point * effective_n as assay_successes, (1 - point) * effective_n as assay_failures,
        case when estimator in ('skew_t', 'tail_t') or effective_n <= 0 then null
            when least(point, 1 - point) * effective_n < 20.000001e0 then assay_alpha / 2
            else least(0.5e0, 2.5e0 * assay_alpha / 2) end as assay_tail
    from assay_widened
),

-- The exact limits. The upper limit of the successes is 1 less the lower limit of the failures.
assay_exact as {{ assay._materialized() }} (
    select *,
        {{ assay._exact_lower_limit('assay_successes', 'effective_n', 'assay_tail', 'greatest(assay_low, 1e-9)') }} as assay_exact_low,
        1 - {{ assay._exact_lower_limit('assay_failures', 'effective_n', 'assay_tail', 'greatest(1 - assay_high, 1e-9)') }} as assay_exact_high
    from assay_approximate
)

select {{ columns | join(', ') }},
    case when assay_tail is not null and assay_exact_low < assay_low then assay_exact_low else assay_low end as low,
    case when assay_tail is not null and assay_exact_high > assay_high then assay_exact_high else assay_high end as high,
    effective_n, confidence_level, role, selected_from
from assay_exact
order by {{ family | join(', ') }}, assay_rank
{% endmacro %}
