{# A variant for each repair of each check, named such as `has_insulin[median]`. #}
{% macro _strategy_repair_each(given, study, place) %}
    {% set names = assay._given_arguments(given, ['names'], place).get('names') %}
    {% set variants = [] %}
    {% for check in assay._chosen_checks(names, study, place) %}
        {% set repairs = assay._repairs_of(check, study.place ~ ': ' ~ assay._shown(check.name)) %}
        {% if names is not none and not repairs %}
            {% do assay._refuse(place, 'the check ' ~ assay._shown(check.name) ~ ' has no `repair`. Add one, such as `repair: median`.') %}
        {% endif %}
        {% for repair in repairs %}
            {% do variants.append(assay._variant(check.name ~ '[' ~ repair.name ~ ']',
                repair.description ~ ' in the rows that fail ' ~ check.name ~ ' (' ~ check.description ~ ')',
                {'checks': [check], 'action': 'repair', 'repair': repair, 'against': 'full', 'check_name': check.name, 'decides': check.name})) %}
        {% endfor %}
    {% endfor %}
    {% if not variants %}
        {% do assay._refuse(place, 'no check has a `repair`. Add one, such as `repair: median`.') %}
    {% endif %}
    {% do return({'variants': variants}) %}
{% endmacro %}
