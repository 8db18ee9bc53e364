{# The name of the column under which a test is declared. With `quote: true`, dbt passes it in quotes. #}
{% macro _tested_column(column_name) %}
    {% do return(column_name.strip('"`') if column_name is string else column_name) %}
{% endmacro %}
