{# Every column of a table to which a macro adds the columns `added`. PostgreSQL and Spark refuse a
   table with one name twice. DuckDB would rename the new column, and leave the old to pass for it. #}
{% macro _columns_beside(added, macro) %}
    {% do return(adapter.dispatch('_columns_beside', 'assay')(added, macro)) %}
{% endmacro %}

{% macro default___columns_beside(added, macro) %}*{% endmacro %}
