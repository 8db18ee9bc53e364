{% macro postgres___is_single_precision(sql) %}pg_typeof({{ sql }}) = 'float4'::regtype{% endmacro %}
