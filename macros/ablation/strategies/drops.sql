{# The checks that `names` picks, in the study's order. None picks them all. #}
{% macro _chosen_checks(names, study, place) %}
    {% if not study.checks %}
        {% do assay._refuse(place, 'the study has no checks. Add some, or use a strategy that needs none.') %}
    {% elif names is none %}
        {% do return(study.checks) %}
    {% endif %}
    {% set names = assay._columns(names, place, 'names', least=1) %}
    {% for name in names %}
        {% do assay._one_of(name, study.checks | map(attribute='name') | list, place, "a check's name") %}
    {% endfor %}
    {% do return(study.checks | selectattr('name', 'in', names) | list) %}
{% endmacro %}


{# The variant without the rows that fail any of `checks`. #}
{% macro _failing_variant(checks, study, strategy, version=none) %}
    {% set names = checks | map(attribute='name') | list %}
    {% set whole = checks | length == study.checks | length and (checks | length > 1 or strategy == 'drop_all') %}
    {% set failing = 'any check' if whole else names | join(' or ') ~ (' (' ~ checks[0].description ~ ')' if names | length == 1 else '') %}
    {% do return(assay._variant(version or ('all' if whole else names | join('+')), strategy, 'without the rows that fail ' ~ failing,
        {'checks': checks, 'check_name': names[0] if names | length == 1 and not whole else none})) %}
{% endmacro %}


{% macro _check_variants(strategy, given, study, place) %}
    {% if strategy == 'drop_checks' and given.get('names') is none %}
        {% do assay._refuse(place, 'it needs `names`, the checks whose failing rows go together.') %}
    {% endif %}
    {% set checks = assay._chosen_checks(given.get('names'), study, place) %}
    {% set variants = [] %}
    {% if strategy == 'drop_each' %}
        {% for check in checks %}
            {% do variants.append(assay._failing_variant([check], study, strategy)) %}
        {% endfor %}
    {% elif strategy == 'drop_all_but_each' %}
        {% do variants.append(assay._failing_variant(study.checks, study, 'drop_all')) %}
        {% for check in checks %}
            {% do variants.append(assay._variant('all_but_' ~ check.name, strategy, 'without the rows that fail any check but ' ~ check.name,
                {'checks': study.checks | rejectattr('name', 'eq', check.name) | list, 'check_name': check.name, 'tested': 'all'})) %}
        {% endfor %}
    {% else %}
        {% set name = none if given.get('name') is none else assay._name(given.name, place, 'name') %}
        {% do variants.append(assay._failing_variant(checks, study, strategy, name)) %}
    {% endif %}
    {% do return(variants) %}
{% endmacro %}


{# With no `values`, one entry stands for every group: its version is the start of their names. #}
{% macro _group_variants(column, values, place) %}
    {% set text = assay._as_text(assay._identifier(assay._name(column, place, 'column'))) %}
    {% set description = 'without the rows where ' %}
    {% if values is none %}
        {% do return([assay._variant(column ~ '=', 'drop_groups', description,
            {'grouping': assay._literal(column ~ '=') ~ ' || ' ~ assay._stratum_value(text)})]) %}
    {% endif %}
    {% set variants = [] %}
    {% for value in assay._list(values, place, 'values', least=1) %}
        {% set missing = value is none or value != value %}
        {% set version = column ~ '=' ~ ('(unset)' if missing else '"(unset)"' if value == '(unset)' else assay._setting_text(value)) %}
        {% do variants.append(assay._variant(version, 'drop_groups', description ~ version,
            {'condition': '(' ~ text ~ ')' ~ (' is null' if missing else ' = ' ~ assay._as_text(assay._literal(value)))})) %}
    {% endfor %}
    {% do return(variants) %}
{% endmacro %}


{# A value as a version's name shows it. #}
{% macro _setting_text(value) %}
    {% do return((value | lower if value is boolean else value | int if value is float and value % 1 == 0 else value) | string) %}
{% endmacro %}
