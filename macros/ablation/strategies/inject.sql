{# A fault that the data does not have yet, put into valid rows at each of some rates. #}
{% macro _strategy_inject(given, study, place) %}
    {% set given = assay._given_arguments(given, ['kind', 'column', 'check', 'rates', 'name'], place) %}
    {% if 'kind' not in given or given.get('rates') is none %}
        {% do assay._refuse(place, 'it needs `kind` (null, shuffle, truncate, duplicate or a SQL expression) and `rates`.') %}
    {% endif %}
    {#- YAML reads `kind: null` as none. #}
    {% set kind = 'null' if given.kind is none else given.kind %}
    {% set sql = none if kind in ['null', 'shuffle', 'truncate', 'duplicate'] else assay._expression(kind, place, 'kind') %}
    {% set column = none if kind == 'duplicate' else assay._name(given.get('column'), place, 'column') %}
    {% set check = none if given.get('check') is none else assay._chosen_checks([given.check], study, place)[0].name %}
    {% set subject = 'inject_' ~ ('sql' if sql else kind) ~ ('_' ~ column if column else '') if given.get('name') is none
        else assay._name(given.name, place, 'name') %}
    {% set fault = 'repeated' if kind == 'duplicate' else 'given ' ~ column ~ ' = ' ~ kind if sql
        else 'given a ' ~ {'null': 'missing', 'shuffle': 'shuffled', 'truncate': 'truncated'}[kind] ~ ' ' ~ column %}
    {% set variants = [] %}
    {% for rate in assay._list(given.rates, place, 'rates', least=1) %}
        {% do variants.append(assay._curve_variant(subject, 'rate', assay._number(rate, place, 'each of rates', above=0, below=1),
            'with ' ~ '%g' | format(rate * 100) ~ '% of the rows ' ~ fault,
            {'share': rate, 'action': 'corrupt', 'against': 'full', 'check_name': check,
                'injection': {'kind': 'sql' if sql else kind, 'column': column, 'sql': sql}})) %}
    {% endfor %}
    {% do return({'variants': variants}) %}
{% endmacro %}
