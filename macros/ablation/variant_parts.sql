{# What several strategies make their variants of. #}

{# A strategy's arguments as a mapping. A bare value stands for the first of `names`. #}
{% macro _given_arguments(given, names, place) %}
    {% set study_place, _, strategy = place.rpartition(': ') %}
    {% set given = {} if given is none else {names[0]: given} if given is not mapping and names else given %}
    {% do return(assay._known_keys(given, names, study_place, strategy)) %}
{% endmacro %}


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


{# The variant without the rows that fail any of `checks`. It is `all` for all of several checks, or when asked to be `whole`. #}
{% macro _failing_variant(checks, study, version=none, whole=false) %}
    {% set names = checks | map(attribute='name') | list %}
    {% set whole = whole or 1 < checks | length == study.checks | length %}
    {% set failing = 'any check' if whole else names | join(' or ') ~ (' (' ~ checks[0].description ~ ')' if names | length == 1 else '') %}
    {% set own = names[0] if names | length == 1 and not whole else none %}
    {% do return(assay._variant(version or ('all' if whole else names | join('+')), 'without the rows that fail ' ~ failing,
        {'checks': checks, 'check_name': own, 'decides': own if not version else none})) %}
{% endmacro %}


{# One point of a curve, named such as `temp_range[max=30]`. #}
{% macro _curve_variant(subject, param, value, description, fields) %}
    {% do return(assay._variant(subject ~ '[' ~ param ~ '=' ~ assay._setting_text(value) ~ ']', description,
        dict(fields, series=subject ~ '[' ~ param ~ ']', setting=value if value is number and value is not boolean else none))) %}
{% endmacro %}


{# A value as a version's name shows it. #}
{% macro _setting_text(value) %}
    {% do return((value | lower if value is boolean else value | int if value is float and value % 1 == 0 else value) | string) %}
{% endmacro %}
