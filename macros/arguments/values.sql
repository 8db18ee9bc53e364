{# Each of these returns its first argument, checked, or refuses in the name of `macro` and `argument`. #}

{% macro _whole_number(value, macro, argument, least=0, most=9223372036854775807) %}
    {% if value is not integer or not least <= value <= most %}
        {% set limits = 'of at least ' ~ least if most == 9223372036854775807 and not (value is integer and value > most)
            else 'from ' ~ least ~ ' to ' ~ most %}
        {% do assay._refuse(macro, argument ~ ' must be a whole number ' ~ limits ~ ', not ' ~ assay._shown(value) ~ '.') %}
    {% endif %}
    {% do return(value) %}
{% endmacro %}


{# A finite number, strictly between `above` and `below` where they are given. #}
{% macro _number(value, macro, argument, above=none, below=none) %}
    {% if value is not number or value is boolean or value - value != 0
        or (above is not none and value <= above) or (below is not none and value >= below) %}
        {% set limits = ([] if above is none else [' above ' ~ above]) + ([] if below is none else [' below ' ~ below]) %}
        {% do assay._refuse(macro, argument ~ ' must be a number' ~ limits | join(' and') ~ ', not ' ~ assay._shown(value) ~ '.') %}
    {% endif %}
    {% do return(value) %}
{% endmacro %}


{% macro _boolean(value, macro, argument) %}
    {% if value is not boolean %}
        {% do assay._refuse(macro, argument ~ ' must be true or false, not ' ~ assay._shown(value) ~ '.') %}
    {% endif %}
    {% do return(value) %}
{% endmacro %}


{% macro _name(value, macro, argument) %}
    {% if value is not string or not value %}
        {% do assay._refuse(macro, argument ~ ' must be a name written as text, not ' ~ assay._shown(value) ~ '.') %}
    {% endif %}
    {% do return(value) %}
{% endmacro %}


{% macro _one_of(value, known, macro, argument) %}
    {% if value not in known | list %}
        {% do assay._refuse(macro, argument ~ ' cannot be ' ~ assay._shown(value) ~ '. ' ~ assay._choices(value, known)) %}
    {% endif %}
    {% do return(value) %}
{% endmacro %}


{# A mapping with no key outside `known`, and a value for each key in `required`. #}
{% macro _known_keys(value, known, macro, argument, required=[]) %}
    {% if value is not mapping %}
        {% do assay._refuse(macro, argument ~ ' must be a mapping with keys from ' ~ known | join(', ') ~ ', not ' ~ assay._shown(value) ~ '.') %}
    {% endif %}
    {% for key in value if key not in known %}
        {% do assay._refuse(macro, argument ~ ' has the unknown key ' ~ assay._shown(key) ~ '. ' ~ assay._choices(key, known)) %}
    {% endfor %}
    {% for key in required if value.get(key) is none %}
        {% do assay._refuse(macro, argument ~ ' needs the key ' ~ assay._shown(key) ~ '.') %}
    {% endfor %}
    {% do return(value) %}
{% endmacro %}


{% macro _list(value, macro, argument, least=0, most=1000) %}
    {% if value is string or value is mapping or value is not sequence %}
        {% do assay._refuse(macro, argument ~ ' must be a list, not ' ~ assay._shown(value) ~ '.') %}
    {% elif not least <= value | length <= most %}
        {% do assay._refuse(macro, argument ~ ' must hold ' ~ (least if least == most else 'from ' ~ least ~ ' to ' ~ most)
            ~ ' items, not ' ~ value | length ~ '.') %}
    {% endif %}
    {% do return(value | list) %}
{% endmacro %}


{# None, one name or a list of names, as a list. Letter case is no difference to two of the engines. #}
{% macro _columns(value, macro, argument, least=0, most=1000) %}
    {% set names = assay._list([] if value is none else [value] if value is string else value, macro, argument, least, most) %}
    {% set seen = {} %}
    {% for name in names %}
        {% if assay._name(name, macro, 'each item of ' ~ argument) | lower in seen %}
            {% do assay._refuse(macro, argument ~ ' names ' ~ assay._shown(name) ~ ' twice. Keep one.') %}
        {% endif %}
        {% do seen.update({name | lower: true}) %}
    {% endfor %}
    {% do return(names) %}
{% endmacro %}
