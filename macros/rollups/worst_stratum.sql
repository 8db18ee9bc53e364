{% macro worst_stratum(rollup, metric, keys, min_n=30, higher_is_better=true, within=none) %}
{%- set rollup = assay._source(rollup, 'worst_stratum') -%}
{%- set keys = assay._strata(keys, 'worst_stratum', 'keys') | map(attribute='name') | list -%}
{%- set within = assay._columns(within, 'worst_stratum', 'within') -%}
{%- if metric is not none %}{% do assay._name(metric, 'worst_stratum', 'metric') %}{% endif -%}
{%- do assay._whole_number(min_n, 'worst_stratum', 'min_n') -%}
{%- do assay._boolean(higher_is_better, 'worst_stratum', 'higher_is_better') -%}
{%- do assay._refuse_output_clash(within + keys, assay._rollup_columns() + ['role', 'selected_from'], 'worst_stratum') -%}

{%- set family = assay._quoted_names(within) + ['metric'] -%}
{%- set columns = family + ['estimator', 'grain', 'stratum'] + assay._quoted_names(keys) + ['n', 'k', 'point'] -%}
{%- set is_metric = 'true' if metric is none else 'metric = ' ~ assay._literal(metric) -%}
{%- set is_eligible = 'n >= ' ~ [min_n, 1] | max -%}
{#- A grain that holds every key and is no longer than their names holds no other, in whatever order. #}
{%- set is_grain -%}
    {%- for key in assay._quoted_names(keys) %}{{ key }} is not null and {% endfor -%}
    {{ 'length(grain) = ' ~ keys | join(', ') | length if keys else "stratum = 'overall'" }}
{%- endset -%}
{%- set wilson = assay._wilson('point', 'effective_n', 'assay_quantile') -%}
{%- set skew_t = assay._skew_t('point', 'standard_error', 'skewness', 'effective_n', 'assay_quantile') -%}

with assay_found as (
    select case
        when count(*) > 0 and count(case when {{ is_metric }} then 1 end) = 0 then {{ assay._fail([
            'the rollup has no metric ' ~ assay._shown(metric) ~ '. Name one that it has, such as ', 'min(metric)', '.']) }}
        when max(case when {{ is_metric }} then n end) > 0 and count(case when {{ is_metric }} and {{ is_grain }} then 1 end) = 0 then {{ assay._fail([
            'the rollup has no cells of the grain ' ~ assay._shown(keys | join(', ') or 'overall') ~ '. Add it to the rollup with sets.']) }}
        else 0 end as assay_faults
    from {{ rollup }}
),

assay_candidates as (
    select {{ columns | join(', ') }}, low, high, effective_n, standard_error, skewness, confidence_level,
        {{ is_eligible }} as assay_is_eligible,
        {{ 'min' if higher_is_better else 'max' }}(case when {{ is_eligible }} then point end) over (partition by {{ family | join(', ') }}) as assay_extreme
    from {{ rollup }}
    where ({{ is_metric }} and {{ is_grain }}) or (select assay_faults from assay_found) > 0
),

assay_ranked as (
    select *,
        count(*) over (partition by {{ family | join(', ') }}, stratum) as assay_copies,
        count(case when assay_is_eligible then 1 end) over (partition by {{ family | join(', ') }}) as selected_from,
        row_number() over (partition by {{ family | join(', ') }}
            order by assay_is_eligible desc, {{ assay._snapped('point', 'assay_extreme') }} {{ 'asc' if higher_is_better else 'desc' }} nulls last,
                {{ assay._sorted_text('stratum') }}) as assay_rank
    from assay_candidates
),

assay_bonferroni as {{ assay._materialized() }} (
    select *,
        case when not assay_is_eligible then 'excluded' when assay_rank = 1 then 'worst' else 'eligible' end as role,
        case when assay_rank = 1 and selected_from > 1 then (1 - confidence_level) / selected_from end as assay_alpha,
        case when estimator = 'skew_t' then effective_n - 1 else {{ assay._normal_df() }} end as assay_df
    from assay_ranked
    where case when assay_copies > 1 then {{ assay._fail(['the rollup holds the cell ', 'stratum',
        ' twice. Filter it, or name in within the columns that tell the two apart.']) }} else 1 end = 1
),

assay_widened as {{ assay._materialized() }} (
    select *, {{ assay._t_quantile('assay_alpha', 'assay_df') }} as assay_quantile
    from assay_bonferroni
)

select {{ columns | join(', ') }},
    {%- for limit in ['low', 'high'] %}
    case when assay_quantile is null then {{ limit }}
        when estimator = 'skew_t' then {{ skew_t[limit] }}
        else {{ wilson[limit] }} end as {{ limit }},
    {%- endfor %}
    effective_n, confidence_level, role, selected_from
from assay_widened
order by {{ family | join(', ') }}, assay_rank
{% endmacro %}
