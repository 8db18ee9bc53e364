{% macro rollup(source, rates=[], means=[], by=[], unit=none, confidence=0.95, strata=none, sets=none, within=none) %}
{%- set source = assay._source(source, 'rollup') -%}
{%- set metrics = assay._rollup_metrics(rates, means, 'rollup') -%}
{%- set by = assay._strata(by, 'rollup', nan_as_null=true) -%}
{%- set unit = assay._columns(unit, 'rollup', 'unit') -%}
{%- set within = assay._columns(within, 'rollup', 'within') -%}
{%- set declared = assay._declared_strata(strata, 'rollup') -%}
{%- for key in by %}{% for name in declared | list if name | lower == key.name | lower -%}
    {%- do declared.update({key.name: declared[name]}) -%}
{%- endfor %}{% endfor -%}
{%- set grains = assay._grouping_sets(sets, by, 'rollup') -%}
{%- do assay._number(confidence, 'rollup', 'confidence', above=0, below=1) -%}
{%- do assay._refuse_output_clash(within + by | map(attribute='name') | list, assay._rollup_columns(), 'rollup') -%}

{%- set outer = assay._numbered('assay_within', within) -%}
{%- set keys = assay._numbered('assay_key', by) -%}
{%- set cell = outer + ['assay_grain_number'] + keys -%}
{%- set has_means = metrics | rejectattr('is_rate') | list -%}
{%- set wilson = assay._wilson('point', 'effective_n', 'assay_z') -%}
{%- set skew_t = assay._skew_t('point', 'standard_error', 'skewness', 'effective_n', 'assay_t') -%}

with {{ assay._moments(source, metrics, by, grains, unit, within, declared) }},

assay_per_metric as (
    {{ assay._per_metric('assay_moments', cell, metrics,
        ['assay_n', 'assay_units', 'assay_point', 'assay_k'] + (['assay_variance'] if unit else []),
        ['assay_n', 'assay_units', 'assay_point', 'assay_m1', 'assay_m2', 'assay_m3'] if has_means else []) }}
),
{%- if has_means %}

assay_central as (
    select *, assay_m2 - {{ assay._power('assay_m1', 2) }} / nullif(assay_units, 0) as assay_squares,
        assay_m3 - assay_m1 / nullif(assay_units, 0) * (3 * assay_m2 - 2 * {{ assay._power('assay_m1', 2) }} / nullif(assay_units, 0)) as assay_cubes
    from assay_per_metric
),
{%- endif %}

assay_estimates as (
    select {{ cell | join(', ') }}, assay_metric_number, metric, assay_is_rate,
        {{ assay._bigint('coalesce(assay_n, 0)') }} as n,
        {{ assay._bigint('case when assay_is_rate then coalesce(assay_k, 0) end') }} as k,
        assay_point as point,
        {%- if unit %}
        case when assay_is_rate then {{ assay._effective_n('assay_point', 'assay_variance', 'assay_units', 'assay_n') }} else assay_units end
        {%- else %}
        coalesce(assay_n, 0)
        {%- endif %} as effective_n,
        {%- if has_means %}
        case when assay_units > 1 and not assay_is_rate then sqrt(greatest(assay_squares, 0) / assay_units / (assay_units - 1)) end as standard_error,
        case when assay_units > 2 and assay_squares > 0 then assay_cubes / assay_squares * sqrt(assay_units / assay_squares)
            when assay_units > 1 and not assay_is_rate then 0 end as skewness,
        case when not assay_is_rate then assay_units - 1 end as assay_df,
        {%- else %}
        {{ assay._double('null') }} as standard_error, {{ assay._double('null') }} as skewness,
        {%- endif %}
        {{ assay._z(confidence) }} as assay_z
    from {{ 'assay_central' if has_means else 'assay_per_metric' }}
)
{%- if has_means %},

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
