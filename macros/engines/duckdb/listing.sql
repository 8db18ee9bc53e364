{# A source that is a file is in no catalogue. To ask for its columns fails until the file is written. #}
{% macro duckdb___stored_types(relation) %}
    {% if not (relation.external and assay._is_building()) %}
        {% do return(assay.default___stored_types(relation)) %}
    {% endif %}
    {% set types = {} %}
    {% for row in run_query('describe select * from ' ~ relation.render()) %}
        {% do types.update({row[0]: row[1]}) %}
    {% endfor %}
    {% do return(types) %}
{% endmacro %}
