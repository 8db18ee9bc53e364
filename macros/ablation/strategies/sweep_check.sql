{# A variant for each value of one of a check's parameters. #}
{% macro _strategy_sweep_check(given, study, place) %}
    {% set given = assay._given_arguments(given, ['name', 'param', 'values'], place) %}
    {% do assay._known_keys(given, given, place, 'it', required=['name', 'param', 'values']) %}
    {% set check = assay._chosen_checks([given.name], study, place)[0] %}
    {% if 'dbt_test' in check %}
        {% do assay._refuse(place, assay._shown(check.name) ~ ' is a dbt test, whose arguments cannot be varied. Write it as a check.') %}
    {% endif %}
    {% set bounds = ['min', 'max'] if check.kind in ['between', 'outside', 'length'] else [] %}
    {% set options = assay._check_kinds()[check.kind] | reject('in', ['column', 'columns']) | list %}
    {% set param = assay._one_of(given.param, bounds + [check.kind] + options + ['where'], place, 'param') %}
    {% set variants = [] %}
    {% for value in assay._list(given['values'], place, 'values', least=1) %}
        {% set change = {check.kind: [value, check[check.kind][1]] if param == 'min' else [check[check.kind][0], value]} if param in bounds
            else {param: value} %}
        {% set swept = assay._checks([dict(check, **change)], place)[0] %}
        {% do variants.append(assay._curve_variant(check.name, param, value, 'without the rows that fail ' ~ swept.description,
            {'checks': [swept], 'check_name': check.name})) %}
    {% endfor %}
    {% do return({'variants': variants}) %}
{% endmacro %}
