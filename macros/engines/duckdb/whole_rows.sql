{% macro duckdb___packed_row(alias, types) %}{% do return(alias) %}{% endmacro %}


{% macro duckdb___row_text(alias) %}{% do return(assay._text(alias)) %}{% endmacro %}


{% macro duckdb___row_as_json(alias, types) %}to_json({{ alias }})::text{% endmacro %}
