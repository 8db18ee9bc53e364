{% macro duckdb___is_of_kind(sql, kind) %}
    {% do return('typeof(' ~ sql ~ ') ' ~ {
        'integer': "in ('BIGINT', 'INTEGER', 'SMALLINT', 'TINYINT', 'UINTEGER', 'USMALLINT', 'UTINYINT')",
        'float': "in ('DOUBLE', 'FLOAT')",
        'decimal': "like 'DECIMAL%'",
        'timestamptz': "in ('TIMESTAMP WITH TIME ZONE', 'TIMESTAMPTZ_NS')",
    }[kind]) %}
{% endmacro %}
