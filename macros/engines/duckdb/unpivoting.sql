{# Two lists in a select are read side by side, which is much faster than a lateral join. #}
{% macro duckdb___unpivoted(source, items, count) -%}
    select
        unnest(range(1, {{ count + 1 }})) as assay_column,
        unnest([
            {{ items }}
        ]) as assay_value
    from {{ source }}
{%- endmacro %}
