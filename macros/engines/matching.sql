{# A join condition on some columns, in which NULL matches NULL and which every engine can hash. #}
{% macro _same(columns, left, right) %}
    {% set conditions = [] %}
    {% for column in columns %}
        {% do conditions.append(adapter.dispatch('_same_value', 'assay')(left ~ '.' ~ column, right ~ '.' ~ column)) %}
    {% endfor %}
    {% do return(conditions | join(' and ') or 'true') %}
{% endmacro %}

{% macro default___same_value(left, right) %}{% do return(left ~ ' is not distinct from ' ~ right) %}{% endmacro %}

{# PostgreSQL would join `is not distinct from` by nested loop. Arrays compare NULLs as equal, and hash. #}
{% macro postgres___same_value(left, right) %}{% do return('array[' ~ left ~ '] = array[' ~ right ~ ']') %}{% endmacro %}
