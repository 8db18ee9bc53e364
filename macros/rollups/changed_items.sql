{% macro changed_items(source, key, rates=[], means=[]) %}
{%- set types = assay._column_types(source) -%}
{%- set source = assay._source(source, 'changed_items') -%}
{%- set key = assay._item_key(key, 'changed_items') -%}
{%- set metrics = assay._rollup_metrics(rates, means, 'changed_items', types) -%}
{%- do assay._refuse_output_clash(key, ['metric', 'n', 'mean', 'minimum', 'maximum'], 'changed_items') -%}

{%- set ids = assay._numbered('assay_id', key) -%}
{%- set figures = ['assay_count', 'assay_avg', 'assay_min', 'assay_max'] -%}

with
-- The key and the values of each row.
assay_replicated as (
    select
        {%- for column in key %}
        {{ assay._present(column, 'key', types=types) }} as {{ ids[loop.index0] }},
        {%- endfor %}
        {%- for metric in metrics %}
        {{ assay._double(metric.value) }} as assay_x_{{ loop.index }}{{ ',' if not loop.last }}
        {%- endfor %}
    from {{ source }}
),

-- The range of the values of each item.
assay_items as (
    select {{ ids | join(', ') }}
        {%- for metric in metrics %}
        {%- set i = loop.index %}
        {%- for aggregate in ['count', 'avg', 'min', 'max'] %},
        {{ aggregate }}(assay_x_{{ i }}) as assay_{{ aggregate }}_{{ i }}
        {%- endfor %}
        {%- endfor %}
    from assay_replicated
    group by {{ ids | join(', ') }}
),

-- A row for each item and metric.
assay_per_metric as (
    {{ assay._per_metric('assay_items', ids, metrics, figures, figures) }}
)

select
    {%- for column in key %} {{ ids[loop.index0] }} as {{ assay._identifier(column) }},{% endfor %}
    metric, {{ assay._bigint('assay_count') }} as n, assay_avg as mean, assay_min as minimum, assay_max as maximum
from assay_per_metric
where assay_min < assay_max
order by {{ ids | join(', ') }}, assay_metric_number
{% endmacro %}
