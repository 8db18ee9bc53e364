{% macro postgres___double_type() %}{% do return('double precision') %}{% endmacro %}


{% macro postgres___whole_division_operator() %}{% do return('/') %}{% endmacro %}
