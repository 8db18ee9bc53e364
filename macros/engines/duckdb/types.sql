{% macro duckdb___double_type() %}{% do return('double') %}{% endmacro %}


{% macro duckdb___text_type() %}{% do return('text') %}{% endmacro %}


{% macro duckdb___whole_division_operator() %}{% do return('//') %}{% endmacro %}
