{% macro trino___double_type() %}{% do return('double') %}{% endmacro %}
