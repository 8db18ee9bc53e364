{% macro postgres___identifier(name) %}
    {% if name.encode() | length > 63 %}
        {% do assay._refuse('', 'PostgreSQL would cut the name ' ~ assay._shown(name) ~ ' at 63 bytes. Shorten it.') %}
    {% endif %}
    {% do return(assay.default___identifier(name)) %}
{% endmacro %}
