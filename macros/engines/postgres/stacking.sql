{% macro postgres___can_stack() %}{% do return(true) %}{% endmacro %}
