{% macro performance(source, actual, predicted, metrics, by=none, threshold=0.5, positive=none, weight=none, unit=none, confidence=0.95, sets=none) %}
{%- set types = assay._column_types(source) -%}
{%- set source = assay._source(source, 'performance') -%}
{%- set actual = assay._one_value(actual, 'performance', 'actual', types) -%}
{%- set predicted = assay._one_value(predicted, 'performance', 'predicted', types) -%}
{%- set formulas = assay._performance_formulas() -%}
{%- set metrics = assay._columns(metrics, 'performance', 'metrics', least=1, most=100) -%}
{%- for name in metrics %}{% do assay._one_of(name, formulas, 'performance', 'a metric') %}{% endfor -%}
{%- set by = assay._strata(by, 'performance', nan_as_null=true, types=types) -%}
{%- set grains = assay._grouping_sets(sets, by, 'performance') -%}
{%- set unit = assay._columns(unit, 'performance', 'unit') -%}
{%- do assay._number(threshold, 'performance', 'threshold') -%}
{%- do assay._number(confidence, 'performance', 'confidence', above=0, below=1) -%}
{%- if not (positive is none or positive is string or positive is number) -%}
    {%- do assay._refuse('performance', 'positive must be one class, as text, a number or a boolean, not ' ~ assay._shown(positive) ~ '.') -%}
{%- endif -%}
{%- do assay._refuse_output_clash(by | map(attribute='name') | list, assay._rollup_columns(), 'performance') -%}
{%- set request = {'source': source, 'types': types, 'actual': actual, 'predicted': predicted, 'by': by, 'grains': grains, 'unit': unit,
    'weight': none if weight is none else assay._weight_value(assay._name(weight, 'performance', 'weight'), types),
    'threshold': threshold, 'positive': positive, 'families': assay._performance_families(metrics)} -%}

{%- set keys = assay._numbered('assay_key', by) -%}
{%- set unbounded = metrics | select('in', formulas.values() | selectattr('estimator', 'eq', 'tail_t') | map(attribute='name') | list) | list -%}
{%- set wilson = assay._corrected_wilson('point', 'effective_n', 'assay_z') -%}
{%- set skew_t = assay._skew_t('point', 'standard_error', 'skewness', 'effective_n', 'assay_t') -%}

with
{{ assay._performance_inputs(request) }},
{%- for family, own in request.families.items() %}

{{ assay._performance_rows(request, family) }},

{{ assay._performance_slopes(family, own, 'assay_' ~ family ~ '_rows', ['assay_cell']) }},

{{ assay._influence_sums(family, own, unit) }},
{%- endfor %}

-- A row for each metric and cell. The overall cell is there even if the table is empty.
assay_per_metric as (
    {%- for family, own in request.families.items() %}
    {{ 'union all\n    ' if not loop.first }}select assay_grain_number, {% for key in keys %}{{ key }}, {% endfor %}metric,
        coalesce(assay_n, 0) as assay_n, assay_units
        {%- for figure in ['point', 'step', 'sum2', 'sum3', 'sum4'] %},
        case metric
            {%- for formula in own %}
            when '{{ formula.name }}' then assay_{{ figure }}_{{ formula.name }}
            {%- endfor %} end as assay_{{ figure }}
        {%- endfor %}
    from assay_cell_names
    left join assay_{{ family }}_sums on assay_{{ family }}_sums.assay_cell = assay_cell_names.assay_cell
    cross join (values {% for formula in own %}('{{ formula.name }}'){{ ', ' if not loop.last }}{% endfor %}) as assay_metrics (metric)
    {%- endfor %}
),

-- Rounding cannot take a metric past its bounds.
assay_points as (
    select assay_per_metric.*, assay_metric_number, estimator,
        case when assay_point < assay_least then assay_least when assay_point > assay_most then assay_most else assay_point end as point
    from assay_per_metric
    join (values
        {%- for name in metrics %}
        ({{ loop.index }}, '{{ name }}', '{{ formulas[name].estimator }}'
            {%- for bound in [formulas[name].least, formulas[name].most] %}, {{ assay._double('null' if bound is none else bound) }}{% endfor -%}
        ){{ ',' if not loop.last }}
        {%- endfor %}
    ) as assay_metrics (assay_metric_number, assay_metric, estimator, assay_least, assay_most) on assay_metric = metric
),

-- The effective number of rows: for a metric from 0 to 1, that of a rate as uncertain; for others, the rows that the variance rests on.
-- R2 gets half of those, as the spread of the actual values hides a long tail of the errors.
assay_sizes as (
    select *, case when point is null then 0
        when estimator = 'tail_t' then greatest(2, coalesce({{ assay._power('assay_sum2', 2) }} / nullif(assay_sum4, 0), assay_units)
            / case when metric = 'r2' then 2 else 1 end)
        else {{ assay._size_as_rate('point', 'assay_sum2', 'assay_step') }} end as effective_n
    from assay_points
),

-- What the intervals are made from.
assay_estimates as (
    select *,
        case when point is not null and assay_units > 1 then sqrt(assay_sum2 * assay_units / (assay_units - 1)) end as standard_error,
        case when estimator = 'tail_t' and point is not null and assay_units > 1
            then coalesce(assay_sum3 / nullif(assay_sum2, 0) * sqrt(effective_n / nullif(assay_sum2, 0)), 0) end as skewness,
        case when estimator = 'tail_t' then effective_n - 1 end as assay_df,
        {{ assay._z(confidence) }} as assay_z
    from assay_sizes
)
{%- if unbounded %},

-- The quantile of t, for the metrics that have no upper or no lower bound.
assay_with_t as (
    {{ assay._with_critical_t('assay_estimates', confidence) }}
)
{%- endif %}

select metric, {{ assay._text('estimator') }} as estimator,
    {{ assay._cell_labels(by, grains) }},
    {%- for key in by %}
    {{ keys[loop.index0] }} as {{ assay._identifier(key.name) }},
    {%- endfor %}
    {{ assay._bigint('assay_n') }} as n, {{ assay._bigint('null') }} as k, point,
    {%- for limit in ['low', 'high'] %}
    case when estimator = 'wilson_corrected' then {{ wilson[limit] }}
        {%- if unbounded %}
        else {{ assay._within_bounds(skew_t[limit], limit) }}
        {%- endif %} end as {{ limit }},
    {%- endfor %}
    effective_n, standard_error, skewness, {{ assay._literal(confidence) }} as confidence_level
from {{ 'assay_with_t' if unbounded else 'assay_estimates' }}
order by assay_metric_number, {{ assay._cell_order(by) }}
{% endmacro %}


{# CTEs that end in assay_FAMILY_sums: for each assay_cell, its rows, its units and, for each metric, its point, the sums of the
   powers of the influences, and its step: the share of the denominator that a typical row or unit holds. #}
{% macro _influence_sums(family, formulas, by_unit) -%}
{%- set units = assay._numbered('assay_unit', by_unit) -%}
-- How far each {{ 'unit' if by_unit else 'row' }} moves each metric.
assay_{{ family }}_influences as (
    select assay_cell, {{ 'sum(assay_copies) as assay_n, 1 as assay_copies' if by_unit else 'assay_copies as assay_n, assay_copies' }}
        {%- for name in formulas | map(attribute='name') %},
        {{ 'max' if by_unit }}(assay_point_{{ name }}) as assay_point_{{ name }}
        {%- for figure in ['slope', 'reach'] %},
        {{ 'sum(assay_weight' if by_unit else '(assay_typical_weight' }} * assay_{{ figure }}_{{ name }}) as assay_{{ figure }}_{{ name }}
        {%- endfor %}
        {%- endfor %}
    from assay_{{ family }}_slopes
    {%- if by_unit %}
    group by assay_cell, {{ units | join(', ') }}
    {%- else %}{{ assay._computed_once() }}
    {%- endif %}
),

-- Those influences added up in each cell.
assay_{{ family }}_sums as (
    select assay_cell, sum(assay_n) as assay_n, {{ assay._double('sum(assay_copies)') }} as assay_units
        {%- for formula in formulas %}
        {%- set name, is_rate = formula.name, formula.estimator != 'tail_t' %},
        max(assay_point_{{ name }}) as assay_point_{{ name }},
        {%- set step = 'sum(assay_copies * ' ~ assay._power('assay_reach_' ~ name, 2) ~ ')' if is_rate else assay._double('null') %}
        {{ 'greatest(' ~ step ~ ',\n            ' ~ formula.leverage ~ ' * max(assay_reach_' ~ name ~ '))' if formula.leverage else step }}
            as assay_step_{{ name }}
        {%- for power in [2, 3, 4] %},
        {{ assay._double('null') if is_rate and power > 2 else 'sum(assay_copies * ' ~ assay._power('assay_slope_' ~ name, power) ~ ')' }}
            as assay_sum{{ power }}_{{ name }}
        {%- endfor %}
        {%- endfor %}
    from assay_{{ family }}_influences
    group by assay_cell
)
{%- endmacro %}


{# `sql`, the 'low' or the 'high' limit of the metric in the column `metric`, held to the values that the metric can take. #}
{% macro _within_bounds(sql, limit) -%}
    {%- if limit == 'low' -%}
        case when standard_error is not null then greatest(case when metric = 'r2' then -1e300 else 0 end,
            {{ sql }}) end
    {%- else -%}
        case when standard_error is not null then least(case when metric = 'r2' then 1 else 1e300 end,
            {{ sql }}) end
    {%- endif -%}
{%- endmacro %}
