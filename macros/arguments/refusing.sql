{# Stops with a message that names the cause and the remedy. `macro` says where the mistake is. #}
{% macro _refuse(macro, message) %}
    {% do exceptions.raise_compiler_error('assay: ' ~ (macro ~ ': ' if macro else '') ~ message) %}
{% endmacro %}


{# A user's value as a message shows it: quoted, escaped and short. #}
{% macro _shown(value) %}
    {% do return(([value] | string)[1:-1] | truncate(120, true)) %}
{% endmacro %}


{# The remedy for a name that is not among `known`: the nearest by shared letter pairs, and the choices. #}
{% macro _choices(name, known) %}
    {% set word = ' ' ~ name | string | lower | truncate(60, true, '') ~ ' ' %}
    {% set nearest = namespace(name=none, score=0.4) %}
    {% for choice in known %}
        {% set other = ' ' ~ choice | lower ~ ' ' %}
        {% set shared = [] %}
        {% for start in range(word | length - 1) if word[start:start + 2] in other %}
            {% do shared.append(start) %}
        {% endfor %}
        {% set score = 2 * (shared | length) / (word | length + other | length - 2) %}
        {% if score > nearest.score %}
            {% set nearest.name = choice %}
            {% set nearest.score = score %}
        {% endif %}
    {% endfor %}
    {% set guess = '' if nearest.name is none else 'Did you mean ' ~ assay._shown(nearest.name) ~ '? ' %}
    {% do return(guess ~ 'Choose from: ' ~ (known | join(', ') | truncate(400) or 'none') ~ '.') %}
{% endmacro %}
