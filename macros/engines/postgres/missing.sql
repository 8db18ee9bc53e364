{% macro postgres___is_nan(sql) -%}
    (pg_typeof({{ sql }}) in ('float8'::regtype, 'float4'::regtype, 'numeric'::regtype) and {{ sql }}::text = 'NaN')
{%- endmacro %}
