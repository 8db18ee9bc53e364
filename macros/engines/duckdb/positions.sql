{% macro duckdb___time_since_1970(sql, kind) %}{% do return('epoch_us(' ~ ('cast(' ~ sql ~ ' as timestamp)' if kind == 'text' else sql) ~ ')') %}{% endmacro %}


{% macro duckdb___any_as_double(sql) %}{% do return(assay._double(sql)) %}{% endmacro %}
