{% macro spark___identifier(name) %}
    {% if '${' in name %}
        {% do assay._refuse('', 'Spark would read ${ in the name ' ~ assay._shown(name) ~ ' as a variable. Rename it.') %}
    {% endif %}
    {% do return('`' ~ name.replace('`', '``') ~ '`') %}
{% endmacro %}


{# Spark reads backslash escapes in a literal, and substitutes ${...} before it parses. #}
{% macro spark___text_literal(text) %}
    {% do return("'" ~ text.replace('\\', '\\u005C').replace("'", '\\u0027').replace('$', '\\u0024') ~ "'") %}
{% endmacro %}


{% macro spark___timestamp_literal(value) %}
    {% do return(('timestamp' if value.tzinfo else 'timestamp_ntz') ~ " '" ~ value.isoformat(' ') ~ "'") %}
{% endmacro %}
