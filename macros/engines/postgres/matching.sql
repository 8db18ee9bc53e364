{% macro postgres___is_single_precision(sql) %}{% do return(assay._is_of_kind(sql, 'single')) %}{% endmacro %}


{% macro postgres___item_count_if_list(sql) -%}
    cardinality((case when pg_typeof({{ sql }})::text like '%]' then {{ sql }}::text end)::text[])
{%- endmacro %}


{% macro postgres___string_token_pattern() %}[eE]'(?:[^'\\]|\\.|'')*'|'[^']*'|\$\w*\$.*?\$\w*\${% endmacro %}
