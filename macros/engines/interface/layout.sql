{# An expression to place inside another. A long one gets lines of its own, so that no line of the query grows long. #}
{% macro _on_own_lines(sql) %}
    {% do return('\n        ' ~ sql ~ '\n        ' if sql | length > 60 else sql) %}
{% endmacro %}
