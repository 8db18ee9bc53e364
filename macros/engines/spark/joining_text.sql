{# Spark has listagg only from version 4. #}
{% macro spark___joined_text(value, separator, rank) -%}
    array_join(transform(array_sort(collect_list(named_struct('rank', {{ rank }}, 'text', {{ value }}))), item -> item.text), {{ separator }})
{%- endmacro %}
