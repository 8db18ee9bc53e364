{% macro trino___is_of_kind(sql, kind) %}
    {% do return('typeof(' ~ sql ~ ') ' ~ {
        'integer': "in ('bigint', 'integer', 'smallint', 'tinyint')",
        'float': "in ('double', 'real')",
        'decimal': "like 'decimal%'",
        'text': "like 'char%'",
        'timestamptz': "like 'timestamp% with time zone'",
        'timestamp': "like 'time%'",
    }[kind]) %}
{% endmacro %}
