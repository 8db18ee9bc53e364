{# An aggregate: the texts `value` of a group joined by `separator`, in the order of the number `rank`. #}
{% macro _joined_text(value, separator, rank) %}
    {% do return(adapter.dispatch('_joined_text', 'assay')(value, assay._literal(separator), rank)) %}
{% endmacro %}

{% macro default___joined_text(value, separator, rank) -%}
    listagg({{ value }}, {{ separator }}) within group (order by {{ rank }})
{%- endmacro %}
