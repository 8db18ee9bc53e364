{# Plain SQL has no RAISE, but a failed cast quotes its input. The volatile term keeps the planner
   from evaluating a constant message ahead of its condition. #}
{% macro postgres___raise(message) %}
    {% do return(message ~ ' || left(clock_timestamp()::text, 0)') %}
{% endmacro %}
