{# DuckDB runs regexp_extract once per dictionary entry, but `in` on every row, and as a join. #}
{% macro duckdb___is_among(sql, values) %}
    {% set plain = assay.default___is_among(sql, values) %}
    {% if values[0] is not string or '' in values or values | join | length > 2000 %}
        {% do return(plain) %}
    {% endif %}
    {% set escaped = [] %}
    {% for value in values %}
        {% do escaped.append(modules.re.escape(value)) %}
    {% endfor %}
    {% do return('case when typeof(' ~ sql ~ ") = 'VARCHAR' then regexp_extract(" ~ sql ~ '::text, '
        ~ assay._literal('^(?:' ~ escaped | join('|') ~ ')$') ~ ") <> '' else " ~ plain ~ ' end') %}
{% endmacro %}


{% macro duckdb___is_single_precision(sql) %}typeof({{ sql }}) = 'FLOAT'{% endmacro %}


{# DuckDB has PostgreSQL's parser. #}
{% macro duckdb___string_token_pattern() %}{% do return(assay.postgres___string_token_pattern()) %}{% endmacro %}
