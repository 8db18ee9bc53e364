{# dbt reads information_schema, which leaves out materialized views. #}
{% macro postgres___column_names(relation) %}
    {% set found = run_query('select attname from pg_attribute where attrelid = to_regclass(' ~ assay._literal(relation.render())
        ~ ') and attnum > 0 and not attisdropped order by attnum') %}
    {% do return(found.rows | map('first') | list) %}
{% endmacro %}
