{% macro postgres___time_since_1970(sql, kind) %}
    {% do return('extract(epoch from ' ~ ('cast(' ~ sql ~ ' as timestamp)' if kind == 'text' else sql) ~ ')') %}
{% endmacro %}


{% macro postgres___is_dated(sql) %}
    {% do return('pg_typeof(coalesce(' ~ sql ~ ", null)) = any ('{date,timestamp,timestamptz}'::regtype[])") %}
{% endmacro %}
