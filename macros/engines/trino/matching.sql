{% macro trino___is_single_precision(sql) %}typeof({{ sql }}) = 'real'{% endmacro %}
