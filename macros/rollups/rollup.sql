{% macro rollup(source, rates=[], means=[], by=[], unit=none, confidence=0.95, strata=none, sets=none, within=none, weight=none, bins=none) %}
{%- set types = assay._column_types(source) -%}
{%- set source = assay._source(source, 'rollup') -%}
{%- set metrics = assay._rollup_metrics(rates, means, 'rollup', types) -%}
{%- set binned = assay._bins(bins, 'rollup', types) -%}
{%- set by = assay._strata(by, 'rollup', nan_as_null=true, types=types) + binned -%}
{%- set names = assay._columns(by | map(attribute='name') | list, 'rollup', 'by with bins', most=32) -%}
{%- set unit = assay._columns(unit, 'rollup', 'unit') -%}
{%- set within = assay._columns(within, 'rollup', 'within') -%}
{%- set weight = none if weight is none else assay._weight_value(assay._name(weight, 'rollup', 'weight'), types) -%}
{%- set declared = assay._declared_strata(strata, 'rollup') -%}
{%- for key in names %}{% for name in declared | list if name | lower == key | lower -%}
    {%- do declared.update({key: declared[name]}) -%}
{%- endfor %}{% endfor -%}
{%- set grains = assay._grouping_sets(sets, by, 'rollup') -%}
{%- do assay._number(confidence, 'rollup', 'confidence', above=0, below=1) -%}
{%- do assay._refuse_output_clash(within + names, assay._rollup_columns(), 'rollup') -%}

{%- set outer = assay._numbered('assay_within', within) -%}
{%- set keys = assay._numbered('assay_key', by) -%}
{%- set cell = outer + ['assay_grain_number'] + keys -%}
{%- set has_means = metrics | rejectattr('is_rate') | list -%}
{%- set sums = ['assay_m0', 'assay_m1', 'assay_m2', 'assay_m3'] + (['assay_r0', 'assay_r1', 'assay_r2'] if weight else []) -%}
{%- set shared = ['assay_n', 'assay_units', 'assay_point'] -%}
{%- set wilson = assay._wilson('point', 'effective_n', 'assay_z') -%}
{%- set skew_t = assay._skew_t('point', 'standard_error', 'skewness', 'effective_n', 'assay_t') -%}

with
{%- if binned %}
-- The edges of the bins.
assay_bin_edges as {{ assay._materialized() }} (
    select {{ binned | map(attribute='aggregate') | join(',\n        ') }}
    from {{ source }}
),
{% endif %}
{{ assay._moments(source ~ (' cross join assay_bin_edges' if binned else ''), metrics, by, grains, unit, within, declared, weight, types) }},

-- A row for each metric and cell.
assay_per_metric as (
    {{ assay._per_metric('assay_moments', cell, metrics,
        shared + ['assay_k'] + (sums if weight else ['assay_variance'] if unit else []), shared + sums if has_means else []) }}
),
{%- if has_means or weight %}

-- The second and third moments about the mean.
assay_central as (
    select *,
        {%- set shift = 'assay_m1 / nullif(assay_m0, 0)' %}
        {%- if weight %}
        {{ assay._power('assay_m0', 2) }} / nullif(assay_r0, 0) as assay_kish,
        (assay_r2 - {{ shift }} * (2 * assay_r1 - assay_r0 * {{ shift }})) / nullif(assay_r0, 0) as assay_heavy_spread,
        {%- endif %}
        (assay_m2 - {{ assay._power('assay_m1', 2) }} / nullif(assay_m0, 0)) / nullif(assay_m0, 0) as assay_spread,
        (assay_m3 - {{ shift }} * (3 * assay_m2
            - 2 * {{ assay._power('assay_m1', 2) }} / nullif(assay_m0, 0))) / nullif(assay_m0, 0) as assay_cubes
    from assay_per_metric
),
{%- endif %}
{%- if weight %}

-- How many equal {{ 'units' if unit else 'rows' }} the weighted ones are worth. A spread that is only rounding says nothing of that.
assay_weighed as (
    select *, case when assay_spread * assay_m0 * 1e12 <= assay_m2 then assay_kish
        else {{ assay._weighted_size('assay_kish', 'assay_spread', 'assay_heavy_spread') }} end as assay_size
    from assay_central
),
{%- endif %}
{%- set size = 'assay_size' if weight else 'assay_units' %}

-- What the intervals are made from.
assay_estimates as (
    select {{ cell | join(', ') }}, assay_metric_number, metric, assay_is_rate,
        {{ assay._bigint('coalesce(assay_n, 0)') }} as n,
        {{ assay._bigint('case when assay_is_rate then coalesce(assay_k, 0) end') }} as k,
        {{ 'case when assay_is_rate and assay_point > 1 then 1 else assay_point end' if weight else 'assay_point' }} as point,
        {%- if unit %}
        case when assay_is_rate then {{ assay._effective_n('assay_point', '(assay_spread * assay_size / nullif(assay_size - 1, 0))', size,
            '(assay_n * assay_size / nullif(assay_units, 0))') if weight else assay._effective_n('assay_point', 'assay_variance', size, 'assay_n') }}
            else {{ size }} end
        {%- else %}
        coalesce({{ size }}, 0)
        {%- endif %} as effective_n,
        {%- if has_means %}
        case when {{ size }} > 1 and not assay_is_rate then sqrt(greatest(assay_spread, 0) / ({{ size }} - 1)) end as standard_error,
        case when assay_is_rate then null
            {#- Values that differ only by rounding have no skew. #}
            when assay_units > 2 and 1e15 * sqrt(greatest(assay_spread, 0)) > abs(assay_point) then assay_cubes / assay_spread / sqrt(assay_spread)
            when assay_units > 1 then 0 end as skewness,
        case when not assay_is_rate then {{ size }} - 1 end as assay_df,
        {%- else %}
        {{ assay._double('null') }} as standard_error, {{ assay._double('null') }} as skewness,
        {%- endif %}
        {{ assay._z(confidence) }} as assay_z
    from {{ 'assay_weighed' if weight else 'assay_central' if has_means else 'assay_per_metric' }}
)
{%- if has_means %},

-- The quantile of t for each mean.
assay_with_t as (
    {{ assay._with_critical_t('assay_estimates', confidence) }}
)
{%- endif %}

select
    {%- for column in within %}
    {{ outer[loop.index0] }} as {{ assay._identifier(column) }},
    {%- endfor %}
    metric,
    case when assay_is_rate then '{{ 'wilson_clustered' if unit else 'wilson' }}' else 'skew_t' end as estimator,
    {{ assay._cell_labels(by, grains) }},
    {%- for key in by %}
    {{ keys[loop.index0] }} as {{ assay._identifier(key.name) }},
    {%- endfor %}
    n, k, point,
    {%- for limit in ['low', 'high'] %}
    case when assay_is_rate then {{ wilson[limit] }}
        {%- if has_means %}
        else {{ skew_t[limit] }}
        {%- endif %} end as {{ limit }},
    {%- endfor %}
    effective_n, standard_error, skewness, {{ assay._literal(confidence) }} as confidence_level
from {{ 'assay_with_t' if has_means else 'assay_estimates' }}
order by {{ (outer + ['assay_metric_number', assay._cell_order(by)]) | join(', ') }}
{% endmacro %}


{% macro _rollup_columns() %}
    {% do return(['metric', 'estimator', 'grain', 'stratum', 'n', 'k', 'point', 'low', 'high', 'effective_n',
        'standard_error', 'skewness', 'confidence_level']) %}
{% endmacro %}
