{% macro postgres___text_type() %}{% do return('text') %}{% endmacro %}
