{% macro postgres___identifier(name) %}
    {% if name.encode() | length > 63 %}
        {% do assay._refuse('', 'PostgreSQL would cut the name ' ~ assay._shown(name) ~ ' at 63 bytes. Shorten it.') %}
    {% endif %}
    {% do return(assay.default___identifier(name)) %}
{% endmacro %}


{# In a plain literal a backslash would be an escape where standard_conforming_strings is off. It is written by its
   code, since dbt takes one before a quote for an escape. #}
{% macro postgres___text_literal(text) %}
    {% set quoted = "'" ~ text.replace("'", "''") ~ "'" %}
    {% do return('E' ~ quoted.replace('\\', '\\\\').replace("\\\\'", "\\x5C'") if '\\' in text else quoted) %}
{% endmacro %}
