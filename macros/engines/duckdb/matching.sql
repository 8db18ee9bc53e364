{% macro duckdb___is_single_precision(sql) %}typeof({{ sql }}) = 'FLOAT'{% endmacro %}


{# DuckDB runs regexp_extract once per dictionary entry, but `in` on every row, and as a join. #}
{% macro duckdb___is_among(sql, values, type) %}
    {% set plain = assay.default___is_among(sql, values, type) %}
    {% if values[0] is not string or '' in values or values | join | length > 2000 or (type and type.type | upper != 'VARCHAR') %}
        {% do return(plain) %}
    {% endif %}
    {% set lines = [[]] %}
    {% for value in values %}
        {% do lines.extend([[]] if lines[-1] | join('|') | length > 60 else []) %}
        {% do lines[-1].append(modules.re.escape(value)) %}
    {% endfor %}
    {% set pieces = [] %}
    {% for line in lines %}
        {% do pieces.append(assay._literal(('^(?:' if loop.first else '|') ~ line | join('|') ~ (')$' if loop.last else ''))) %}
    {% endfor %}
    {% set matched = '(regexp_extract(' ~ (sql if type else sql ~ '::text') ~ ', ' ~ pieces | join('\n            || ') ~ ") <> '')" %}
    {% do return(matched if type else 'case when typeof(' ~ sql ~ ") = 'VARCHAR' then " ~ matched ~ '\n            else ' ~ plain ~ ' end') %}
{% endmacro %}


{% macro duckdb___item_count(sql) %}len({{ sql }}){% endmacro %}

{% macro duckdb___item_count_if_list(sql) %}case when typeof({{ sql }}) like '%]' then len(try_cast({{ sql }} as text[])) end{% endmacro %}


{# DuckDB has PostgreSQL's parser. #}
{% macro duckdb___string_token_pattern() %}{% do return(assay.postgres___string_token_pattern()) %}{% endmacro %}
