{% macro postgres___time_since_1970(sql, kind) %}
    {% do return('extract(epoch from ' ~ ('cast(' ~ sql ~ ' as timestamp)' if kind == 'text' else sql) ~ ')') %}
{% endmacro %}
