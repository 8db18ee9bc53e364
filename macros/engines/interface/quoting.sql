{# A column's name, exactly as written. #}
{% macro _identifier(name) %}
    {% do return(adapter.dispatch('_identifier', 'assay')(name)) %}
{% endmacro %}

{% macro default___identifier(name) %}
    {% do return('"' ~ name.replace('"', '""') ~ '"') %}
{% endmacro %}


{# A value: none, a boolean, a number, text, a date or a timestamp. #}
{% macro _literal(value) %}
    {% if value is none %}
        {% do return('null') %}
    {% elif value is boolean %}
        {% do return(value | lower) %}
    {% elif value is string %}
        {% if '\x00' in value %}
            {% do assay._refuse('', 'SQL text cannot hold the NUL character in ' ~ assay._shown(value) ~ '. Remove it.') %}
        {% endif %}
        {% do return(adapter.dispatch('_text_literal', 'assay')(value)) %}
    {% elif value is float %}
        {% set spelling = {'inf': 'Infinity', '-inf': '-Infinity', 'nan': 'NaN'}.get(value | string, value) %}
        {% do return(assay._double("'" ~ spelling ~ "'")) %}
    {% elif value is number %}
        {% do return('(' ~ value ~ ')' if value < 0 else value | string) %}
    {% elif value.year is defined and value.hour is defined %}
        {% do return(adapter.dispatch('_timestamp_literal', 'assay')(value)) %}
    {% elif value.year is defined %}
        {% do return("date '" ~ value.isoformat() ~ "'") %}
    {% endif %}
    {% do assay._refuse('', 'a value must be a number, text, a boolean, a date or a timestamp, not ' ~ assay._shown(value) ~ '.') %}
{% endmacro %}

{# No backslash stands before a quote. dbt takes that for an escape when it looks for the place of an
   ephemeral model, and then misreads the rest of the query. #}
{% macro default___text_literal(text) %}
    {% set quoted = "'" ~ text.replace("'", "''") ~ "'" %}
    {% do return('(' ~ quoted.replace('\\', "' || chr(92) || '") ~ ')' if "\\'" in quoted else quoted) %}
{% endmacro %}


{% macro default___timestamp_literal(value) %}
    {% do return(('timestamp with time zone' if value.tzinfo else 'timestamp') ~ " '" ~ value.isoformat(' ') ~ "'") %}
{% endmacro %}
