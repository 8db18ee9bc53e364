{% macro spark___item_at(items, position) %}{% do return('elt(cast(' ~ position ~ ' as int), ' ~ items ~ ')') %}{% endmacro %}
