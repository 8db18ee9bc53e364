{# The names of a stored table's columns, in order. The list is empty if there is no such table. #}
{% macro _column_names(relation) %}
    {% do return(adapter.dispatch('_column_names', 'assay')(relation)) %}
{% endmacro %}

{# Under --empty and --sample a relation renders as a subquery, which Spark cannot describe. #}
{% macro default___column_names(relation) %}
    {% set table = relation.replace(limit=none, event_time_filter=none) %}
    {% do return(adapter.get_columns_in_relation(table) | map(attribute='name') | list) %}
{% endmacro %}

{# A source that is a file is in no catalogue. To ask for its columns fails until the file is written. #}
{% macro duckdb___column_names(relation) %}
    {% if relation.external and assay._is_building() %}
        {% do return(get_columns_in_query('select * from ' ~ relation.render())) %}
    {% endif %}
    {% do return(assay.default___column_names(relation)) %}
{% endmacro %}

{# dbt reads information_schema, which leaves out materialized views. #}
{% macro postgres___column_names(relation) %}
    {% set found = run_query('select attname from pg_attribute where attrelid = to_regclass(' ~ assay._literal(relation.render())
        ~ ') and attnum > 0 and not attisdropped order by attnum') %}
    {% do return(found.rows | map('first') | list) %}
{% endmacro %}


{# Whether dbt will run the SQL, and so whether its inputs must exist. #}
{% macro _is_building() %}
    {% do return(execute and flags.WHICH not in ['compile', 'generate']) %}
{% endmacro %}
