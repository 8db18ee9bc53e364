{% macro spark___is_of_kind(sql, kind) %}
    {% do return('typeof(' ~ sql ~ ') ' ~ {
        'integer': "in ('bigint', 'int', 'smallint', 'tinyint')",
        'float': "in ('double', 'float')",
        'decimal': "like 'decimal%'",
        'timestamptz': "= 'timestamp'",
    }[kind]) %}
{% endmacro %}
