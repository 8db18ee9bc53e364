{# The relation that a public macro reads. Every one passes here, so an untested engine is refused,
   even one such as Redshift or Databricks that would inherit another's expressions. #}
{% macro _source(source, macro) %}
    {% if adapter.type() not in ['duckdb', 'postgres', 'spark'] %}
        {% do assay._refuse(macro, 'the engine ' ~ adapter.type() ~ ' is not supported, and could draw '
            ~ 'other rows from the same seed. Use DuckDB, PostgreSQL or Spark.') %}
    {% endif %}
    {# A study passes a CTE with the types of its columns. #}
    {% set source = source.sql if source is mapping and source.column_types is defined else source %}
    {% if not ((source is string and source | trim) or source.render is defined) %}
        {% do assay._refuse(macro, 'the first argument must be a ref(), a source() or the name of a CTE, not '
            ~ assay._shown(source) ~ '.') %}
    {% endif %}
    {% do return(source | string) %}
{% endmacro %}
