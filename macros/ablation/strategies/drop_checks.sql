{# One variant, without the rows that fail any of some checks. #}
{% macro _strategy_drop_checks(given, study, place) %}
    {% set given = assay._given_arguments(given, ['names', 'name'], place) %}
    {% if given.get('names') is none %}
        {% do assay._refuse(place, 'it needs `names`, the checks whose failing rows go together.') %}
    {% endif %}
    {% set name = none if given.get('name') is none else assay._name(given.name, place, 'name') %}
    {% do return({'variants': [assay._failing_variant(assay._chosen_checks(given.names, study, place), study, name)]}) %}
{% endmacro %}
