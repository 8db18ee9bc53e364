{# dbt's own listing drops the size of a type, and with it the fields of a row. #}
{% macro trino___stored_types(relation) %}
    {% set types = {} %}
    {% for row in run_query('select column_name, data_type from ' ~ relation.information_schema() ~ '.columns where table_schema = '
        ~ assay._literal(relation.schema | lower) ~ ' and table_name = ' ~ assay._literal(relation.identifier | lower) ~ ' order by ordinal_position') %}
        {% do types.update({row[0]: row[1]}) %}
    {% endfor %}
    {% do return(types) %}
{% endmacro %}
