{% macro duckdb___columns_beside(added, macro) %}
    {% set names = [] %}
    {% for name in added %}
        {% do names.append(assay._literal(name | lower)) %}
    {% endfor %}
    {# error() is not allowed here, but a failed cast quotes its input. #}
    {% do return('columns(lambda assay_name: cast(case when list_contains([' ~ names | join(', ') ~ '], lower(assay_name)) then '
        ~ assay._literal('assay: ' ~ macro ~ ': the table already has a column ') ~ " || assay_name || '. Rename or drop it.' else 'true' end as boolean))") %}
{% endmacro %}
