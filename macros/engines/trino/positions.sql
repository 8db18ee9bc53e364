{% macro trino___time_since_1970(sql, kind) %}
    {% do return('to_unixtime(' ~ (sql if kind == 'timestamptz' else 'with_timezone(cast(' ~ sql ~ " as timestamp(6)), 'UTC')") ~ ')') %}
{% endmacro %}
