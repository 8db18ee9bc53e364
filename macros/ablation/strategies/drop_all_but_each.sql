{# What each check adds to the others: `all`, against the rows of the other checks and as many random rows as this one adds. #}
{% macro _strategy_drop_all_but_each(given, study, place) %}
    {% set checks = assay._chosen_checks(assay._given_arguments(given, ['names'], place).get('names'), study, place) %}
    {% set variants = [dict(assay._failing_variant(study.checks, study, whole=true), strategy='drop_all')] %}
    {% for check in checks %}
        {% do variants.append(assay._variant('all_but_' ~ check.name, 'without the rows that fail any check but ' ~ check.name,
            {'checks': study.checks | rejectattr('name', 'eq', check.name) | list, 'check_name': check.name, 'against': 'all'})) %}
    {% endfor %}
    {% do return({'variants': variants}) %}
{% endmacro %}
