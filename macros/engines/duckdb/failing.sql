{% macro duckdb___raise(message) %}{% do return('error(' ~ message ~ ')') %}{% endmacro %}
