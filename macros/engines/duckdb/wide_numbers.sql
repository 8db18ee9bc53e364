{% macro duckdb___wide_type() %}{% do return('hugeint') %}{% endmacro %}
