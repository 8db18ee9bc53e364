{# The relation that a public macro reads. Every one passes here, so this is where dbt's connection is readied. #}
{% macro _source(source, macro) %}
    {# A study passes a CTE with the types of its columns. #}
    {% set source = source.sql if source is mapping and source.column_types is defined else source %}
    {% if not ((source is string and source | trim) or source.render is defined) %}
        {% do assay._refuse(macro, 'the first argument must be a ref(), a source() or the name of a CTE, not '
            ~ assay._shown(source) ~ '.') %}
    {% endif %}
    {% do assay._prepare_session() %}
    {% do return(source | string) %}
{% endmacro %}
