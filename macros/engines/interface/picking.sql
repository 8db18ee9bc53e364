{# The item at a position, counted from 1, among some SQL expressions. For text it is quicker than a CASE. #}
{% macro _item_at(items, position) %}
    {% do return(adapter.dispatch('_item_at', 'assay')(items | join(', '), position)) %}
{% endmacro %}

{% macro default___item_at(items, position) %}{% do return('(array[' ~ items ~ '])[' ~ position ~ ']') %}{% endmacro %}
