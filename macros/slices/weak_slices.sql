{% macro weak_slices(source, rates=[], means=[], over=none, depth=2, min_n=30, higher_is_better=none, top=10, unit=none) %}
{%- set types = assay._column_types(source) -%}
{%- set is_unbuilt = types is none and source.render is defined and not source.is_cte and not assay._is_building() -%}
{%- set source = assay._source(source, 'weak_slices') -%}
{%- set metrics = assay._rollup_metrics(rates, means, 'weak_slices') -%}
{%- set signs = assay._worse_signs(metrics, higher_is_better) -%}
{%- set unit = assay._columns(unit, 'weak_slices', 'unit') -%}
{%- do assay._whole_number(depth, 'weak_slices', 'depth', 1, 3) -%}
{%- do assay._whole_number(min_n, 'weak_slices', 'min_n', 2) -%}
{%- do assay._whole_number(top, 'weak_slices', 'top', 1) -%}
{#- While dbt parses, and until the source is built, any column stands in. #}
{%- set columns = assay._slice_columns({'assay_unknown': 'values'} if is_unbuilt else over, types,
    unit + assay._metric_columns(rates, means), 'weak_slices') -%}

{%- set has_means = metrics | rejectattr('is_rate') | list | length > 0 -%}
{%- set units = assay._numbered('assay_unit', unit) -%}
{%- set wilson = assay._wilson('point', 'assay_n', assay._z(0.95)) -%}
{%- set skew_t = assay._skew_t('point', 'assay_standard_error', 'assay_skew', 'assay_n', 'assay_t') -%}

with
-- The columns to search, and the metrics, turned so that higher is worse
assay_measured as {{ assay._materialized() }} (
    select {{- assay._slice_values(columns) }}
        {%- for column in unit %},
        {{ assay._present(column, 'unit') }} as {{ units[loop.index0] }}
        {%- endfor %}
        {%- for metric in metrics %},
        {{ '' if signs[loop.index0] > 0 else '1 - ' if metric.is_rate else '-' }}{{ assay._double(metric.value) }} as assay_x_{{ loop.index }}
        {%- endfor %}
    from {{ source }}
),

-- A row for each value of a metric{{ '. The rows of a unit share a weight of one' if unit }}
assay_observed as {{ assay._not_materialized() }} (
    select *{% if unit %}, 1 / {{ assay._double('count(*) over (partition by assay_family, ' ~ units | join(', ') ~ ')') }} as assay_weight{% endif %}
    from (
        select assay_measured.*, assay_metric_number as assay_family, assay_is_rate, case assay_metric_number
            {%- for metric in metrics %}
            when {{ loop.index }} then assay_x_{{ loop.index }}
            {%- endfor %} end as assay_x
        from assay_measured
        cross join {{ assay._metric_list(metrics) }}
    ) as assay_unpivoted
    where assay_x is not null
),

{{ assay._slice_search('assay_measured', 'assay_observed', columns, depth, min_n, has_means, unit | length > 0, metrics | length > 1) }},

-- The strongest, in the terms of their metrics
assay_listed as (
    select assay_slices.*, metric,
        assay_base + assay_sign * assay_mean as point, assay_base + assay_sign * assay_rest as rest
        {%- if has_means %},
        assay_sign * assay_skewness as assay_skew, case when not assay_is_rate then assay_n - 1 end as assay_df
        {%- endif %}
    from assay_slices
    join (values
        {%- for metric in metrics %}
        ({{ loop.index }}, {{ assay._literal(metric.name) }}, {{ signs[loop.index0] }}, {{ 1 if metric.is_rate and signs[loop.index0] < 0 else 0 }})
        {{- ',' if not loop.last }}
        {%- endfor %}
    ) as assay_turns (assay_number, metric, assay_sign, assay_base) on assay_number = assay_family
    where assay_rank <= {{ top }}
)
{%- if has_means %},

-- The quantile for the interval of a mean
assay_with_t as (
    {{ assay._with_critical_t('assay_listed', 0.95) }}
)
{%- endif %}

select metric, stratum, assay_condition as {{ assay._identifier('condition') }}, {{ assay._bigint('assay_rows') }} as n, point,
    {%- for limit in ['low', 'high'] %}
    case when assay_is_rate then {{ wilson[limit] }}
        {%- if has_means %}
        else {{ skew_t[limit] }}
        {%- endif %} end as {{ limit }},
    {%- endfor %}
    rest, p_adjusted
from {{ 'assay_with_t' if has_means else 'assay_listed' }}
order by assay_family, assay_rank
{% endmacro %}


{# For each metric, 1 if higher is worse and -1 if lower is. #}
{% macro _worse_signs(metrics, higher_is_better) %}
    {% set names = metrics | map(attribute='name') | list %}
    {% if higher_is_better is mapping %}
        {% do assay._known_keys(higher_is_better, names, 'weak_slices', 'higher_is_better') %}
    {% endif %}
    {% set signs = [] %}
    {% for metric in metrics %}
        {% set stated = higher_is_better.get(metric.name) if higher_is_better is mapping else higher_is_better %}
        {% do signs.append(-1 if assay._required_direction(metric.name, stated, 'weak_slices') else 1) %}
    {% endfor %}
    {% do return(signs) %}
{% endmacro %}


{# The names that the metrics' SQL holds. A slice of one of these columns would only restate the metric. #}
{% macro _metric_columns(rates, means) %}
    {% set names = [] %}
    {% for metric in assay._strata(rates, 'weak_slices', 'rates', most=200) + assay._strata(means, 'weak_slices', 'means', most=200) %}
        {% do names.append(metric.name) %}
        {% for parts in modules.re.findall('\'[^\']*\'|"([^"]*)"|`([^`]*)`|(\\w+)', metric.sql) %}{% do names.append(parts | join) %}{% endfor %}
    {% endfor %}
    {% do return(names) %}
{% endmacro %}
