{# A source that is a file is in no catalogue. To ask for its columns fails until the file is written. #}
{% macro duckdb___column_names(relation) %}
    {% if relation.external and assay._is_building() %}
        {% do return(get_columns_in_query('select * from ' ~ relation.render())) %}
    {% endif %}
    {% do return(assay.default___column_names(relation)) %}
{% endmacro %}
