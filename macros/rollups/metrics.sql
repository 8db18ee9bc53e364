{# The metrics as a table: assay_metric_number, metric and assay_is_rate. #}
{% macro _metric_list(metrics) -%}
    (values
        {%- for metric in metrics %}
        ({{ loop.index }}, {{ assay._literal(metric.name) }}, {{ metric.is_rate | lower }}){{ ',' if not loop.last }}
        {%- endfor %}
    ) as assay_metrics (assay_metric_number, metric, assay_is_rate)
{%- endmacro %}


{# A row of `wide` for each of `metrics`, with the columns `kept` and those of _metric_list. Each figure
   (assay_n, say) is a double from the metric's own column (assay_n_2), or NULL if its kind has none. #}
{% macro _per_metric(wide, kept, metrics, rate_figures, mean_figures) -%}
    select {{ (kept + ['assay_metric_number', 'metric', 'assay_is_rate']) | join(', ') }}
        {%- for figure in (rate_figures + mean_figures) | unique %}
        {%- set branches %}
            {%- for metric in metrics %}
            {%- if figure in (rate_figures if metric.is_rate else mean_figures) %}
            when {{ loop.index }} then {{ figure }}_{{ loop.index }}
            {%- endif %}
            {%- endfor %}
        {%- endset %}
        {%- set picked = figure ~ '_1' if metrics | length == 1 else 'case assay_metric_number' ~ branches ~ ' end' %},
        {{ assay._double(picked if branches else 'null') }} as {{ figure }}
        {%- endfor %}
    from {{ wide }}
    cross join {{ assay._metric_list(metrics) }}
{%- endmacro %}
