{% macro postgres___is_nan(sql, kind) %}
    {% do return('(' ~ sql ~ " = 'NaN')" if kind
        else '(pg_typeof(coalesce(' ~ sql ~ ", null)) = any ('{float8,float4,numeric}'::regtype[]) and " ~ sql ~ "::text = 'NaN')") %}
{% endmacro %}
