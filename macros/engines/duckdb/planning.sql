{% macro duckdb___materialization(hint) %}{% do return(hint) %}{% endmacro %}
