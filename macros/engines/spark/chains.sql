{# Nested in the last one, the steps do not use up the passes in which Spark resolves the whole query. #}
{% macro spark___chain(steps, heading, select) %}
    {% do return(heading ~ '(\n    ' ~ assay._resolved_apart('with\n' ~ steps ~ '\n\n' ~ select) ~ '\n)') %}
{% endmacro %}
