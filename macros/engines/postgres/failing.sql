{# Plain SQL has no RAISE, but a failed cast quotes its input. The volatile term keeps the planner
   from evaluating a constant message ahead of its condition. #}
{% macro postgres___raise(message) %}
    {% do return(message ~ ' || left(clock_timestamp()::text, 0)') %}
{% endmacro %}


{# The same failure, as an integer, for an expression that must not be volatile: that would stop the planner from
   inlining a CTE. It mentions the value `sql`, so that it is no constant. #}
{% macro _postgres_refusal(sql, message) -%}
    ({{ message }}
            || left(pg_typeof({{ sql }})::text, 0))::integer
{%- endmacro %}
