{% macro postgres___materialization(hint) %}{% do return(hint) %}{% endmacro %}
