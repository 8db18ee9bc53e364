{# Every column of a table to which a macro adds the columns `added`. PostgreSQL and Spark refuse a
   table with one name twice. DuckDB would rename the new column, and leave the old to pass for it. #}
{% macro _columns_beside(added, macro) %}
    {% do return(adapter.dispatch('_columns_beside', 'assay')(added, macro)) %}
{% endmacro %}

{% macro default___columns_beside(added, macro) %}*{% endmacro %}

{% macro duckdb___columns_beside(added, macro) %}
    {% set names = [] %}
    {% for name in added %}
        {% do names.append(assay._literal(name | lower)) %}
    {% endfor %}
    {# error() is not allowed here, but a failed cast quotes its input. #}
    {% do return('columns(lambda assay_name: cast(case when list_contains([' ~ names | join(', ') ~ '], lower(assay_name)) then '
        ~ assay._literal('assay: ' ~ macro ~ ': the table already has a column ') ~ " || assay_name || '. Rename or drop it.' else 'true' end as boolean))") %}
{% endmacro %}
