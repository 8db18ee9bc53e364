{# _column_types, for a macro that lists the columns. None only while dbt parses, or compiles before the table is built. #}
{% macro _known_columns(source, macro) %}
    {% set types = assay._column_types(source) %}
    {% do assay._source(source, macro) %}
    {% if not types and (execute is not defined or assay._is_building()) %}
        {% do assay._refuse(macro, 'the columns of ' ~ source ~ ' cannot be listed. Pass a table or a view that exists, not a CTE or an ephemeral model.') %}
    {% endif %}
    {% do return(types) %}
{% endmacro %}


{# A column's name as the table spells it. #}
{% macro _whole_column(name, types, place) %}
    {% set found = assay._find_column(name, types) %}
    {% if not found %}
        {% do assay._refuse(place, 'there is no column ' ~ assay._shown(name) ~ '. ' ~ assay._choices(name, types | list)) %}
    {% elif found.path[1:] %}
        {% do assay._refuse(place, assay._shown(name) ~ ' is a field of a struct, and a whole column is needed here. Make it a column first.') %}
    {% endif %}
    {% do return(found.path[0]) %}
{% endmacro %}
