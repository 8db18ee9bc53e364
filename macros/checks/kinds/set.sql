{% macro _check_kinds__set() %}
    {% do return({'in_set': {'compares': 'equality'}, 'not_in_set': {'compares': 'equality'}}) %}
{% endmacro %}


{% macro _check_read__set(item, kind, place) %}
    {% set values = item[kind] %}
    {% if values is sequence and values is not string and values | length > 10000 %}
        {% do assay._refuse(place, kind ~ ' takes at most 10000 values. Put them in a table, and use in_table.') %}
    {% endif %}
    {% do return({kind: assay._check_values(assay._list(values, place, kind, 1, 10000), place, kind)}) %}
{% endmacro %}


{% macro _check_words__set(check) %}
    {% set values, shown = check[check.kind], [] %}
    {% for value in values[:5] %}
        {% do shown.append(assay._check_value_text(value)) %}
    {% endfor %}
    {% do return(check.column ~ (' in (' if check.kind == 'in_set' else ' not in (') ~ shown | join(', ')
        ~ (' and ' ~ (values | length - 5) ~ ' more' if values[5:] else '') ~ ')') %}
{% endmacro %}


{# One float in a list would make floats of its whole numbers, and round the large ones. So floats have a list of their own. #}
{% macro _check_result__set(check, context) %}
    {% set values = check[check.kind] %}
    {% set column = assay._facing(assay._checked_column(check.column, check, context), values[0]) %}
    {% set tests = [] %}
    {% for some in [values | reject('float') | list, values | select('float') | list] if some %}
        {% do tests.append(assay._is_among(column.sql, some, column.type)) %}
    {% endfor %}
    {% set among = '(' ~ tests | join(' or ') ~ ')' if tests[1:] else tests[0] %}
    {% do return(assay._unless_nan(column.sql, among if check.kind == 'in_set' else '(not ' ~ among ~ ')', column.type)) %}
{% endmacro %}
