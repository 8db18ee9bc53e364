{# dbt reads information_schema, which leaves out materialized views. A domain counts as the type that it is over. #}
{% macro postgres___stored_types(relation) %}
    {% set types = {} %}
    {% for row in run_query('select attname, format_type(coalesce(nullif(typbasetype, 0), atttypid), atttypmod)'
        ~ ' from pg_attribute join pg_type on pg_type.oid = atttypid where attrelid = to_regclass(' ~ assay._literal(relation.render())
        ~ ') and attnum > 0 and not attisdropped order by attnum') %}
        {% do types.update({row[0]: row[1]}) %}
    {% endfor %}
    {% do return(types) %}
{% endmacro %}
