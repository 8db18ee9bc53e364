{# A user's SQL expression, made safe to place beside any operator. The line break ends a trailing comment. #}
{% macro _expression(sql, macro, argument) %}
    {% if sql is not string or not sql | trim %}
        {% do assay._refuse(macro, argument ~ ' must be a SQL expression written as text, not ' ~ assay._shown(sql) ~ '.') %}
    {% endif %}
    {% do return('(' ~ sql ~ ('\n)' if '--' in sql else ')')) %}
{% endmacro %}
