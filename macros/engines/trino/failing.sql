{% macro trino___raise(message) %}{% do return('fail(' ~ message ~ ')') %}{% endmacro %}
