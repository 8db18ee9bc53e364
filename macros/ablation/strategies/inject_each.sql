{# For each check, the fault that it guards against, put into valid rows at each of some rates. #}
{% macro _strategy_inject_each(given, study, place) %}
    {% set given = assay._given_arguments(given, ['names', 'rates'], place) %}
    {% set rates = assay._list([0.02, 0.1, 0.3] if given.get('rates') is none else given.rates, place, 'rates', least=1) %}
    {% set variants = [] %}
    {% for check in assay._chosen_checks(given.get('names'), study, place) %}
        {% set fault = assay._guarded_fault(check) %}
        {% set is_of_key = fault and fault.column and fault.column | lower in study.key | map('lower') | list %}
        {% if not fault or is_of_key %}
            {% do variants.append(assay._variant('inject_' ~ check.name, 'with faults that fail ' ~ check.name, {'against': 'full', 'check_name': check.name,
                'left_out': 'its fault would change the key' if is_of_key else 'no fault is known for this check, so write one with inject'})) %}
        {% endif %}
        {% for rate in (rates if fault and not is_of_key else []) %}
            {% do variants.append(assay._curve_variant('inject_' ~ check.name, 'rate', assay._number(rate, place, 'each of rates', above=0, below=1),
                'with ' ~ '%g' | format(rate * 100) ~ '% of the rows ' ~ fault.words,
                {'share': rate, 'action': 'corrupt', 'against': 'full', 'check_name': check.name,
                    'injection': {'kind': fault.kind, 'column': fault.column, 'sql': none, 'choices': fault.get('choices')}})) %}
        {% endfor %}
    {% endfor %}
    {% if not variants | selectattr('injection') | list %}
        {% do assay._refuse(place, 'no fault is known for any of these checks. Write one with the strategy inject.') %}
    {% endif %}
    {% do return({'variants': variants}) %}
{% endmacro %}


{# The plainest fault that fails a check: an injection's kind, column and any choices, with `words` for it. None if there is none. #}
{% macro _guarded_fault(check) %}
    {% set test = check.get('dbt_test', {}) %}
    {% set column = check.get('column') or (check.get('complete') or check.get('columns') or [test.get('first_column')])[0] %}
    {% if test.get('upstream') %}
        {% do return(none) %}
    {% elif check.kind == 'unique' %}
        {% do return({'kind': 'duplicate', 'column': none, 'words': 'repeated'}) %}
    {% elif not column %}
        {% do return(none) %}
    {% elif check.kind in ['not_null', 'complete'] %}
        {% do return({'kind': 'null', 'column': column, 'words': 'given a missing ' ~ column}) %}
    {% endif %}
    {% set choices = assay._failing_values(check, assay._identifier(column)) %}
    {% if choices is none %}
        {% do return({'kind': 'shuffle', 'column': column, 'words': 'given the ' ~ column ~ ' of another row'}) %}
    {% endif %}
    {% do return({'kind': 'typed', 'column': column, 'choices': choices, 'words': 'given a failing ' ~ column} if choices else none) %}
{% endmacro %}


{# SQL for a value that fails, by the column's type. None for a check that ties the column to other columns or rows.
   A number is mirrored in its bound, so that the fault is as large as the column's own spread. #}
{% macro _failing_values(check, column) %}
    {% set given, unexpected = check[check.kind], "'(unexpected)'" %}
    {% set values = given if given is sequence and given is not string and given is not mapping else [given] %}
    {% set numbers = [] %}
    {% for value in values if value is not boolean and modules.re.fullmatch('-?[0-9]+([.][0-9]+)?(e[-+]?[0-9]+)?', value | string) %}
        {% do numbers.append(value if value is number else value | float if '.' in value or 'e' in value else value | int) %}
    {% endfor %}
    {% if check.kind in ['gt', 'ge', 'lt', 'le', 'between'] %}
        {% set bound = assay._identifier(values[-1].column) if values[-1] is mapping else '(' ~ numbers[-1] ~ ')' if numbers else none %}
        {% set side = ' - ' if check.kind in ['gt', 'ge'] or (check.kind == 'between' and values[-1] is float and not values[-1] < 1e308) else ' + ' %}
        {% do return({'number': bound ~ side ~ '(abs(' ~ column ~ ' - ' ~ bound ~ ') + 1)'} if bound else {}) %}
    {% elif check.kind == 'outside' %}
        {% do return({'number': (numbers | sum / 2) | string} if numbers[1:] else {}) %}
    {% elif check.kind in ['eq', 'in_set'] and given is not mapping %}
        {% do return({'text': unexpected, 'number': ((numbers or [0]) | max + 1) | string, 'boolean': 'not ' ~ column}) %}
    {% elif check.kind == 'ne' and given is mapping %}
        {% do return(dict.fromkeys(['text', 'number', 'boolean'], assay._identifier(given.column))) %}
    {% elif check.kind in ['ne', 'not_in_set'] %}
        {% do return({'text': assay._literal(values[0] | string), 'number': numbers[0] | string if numbers else column, 'boolean': 'not ' ~ column}) %}
    {% elif check.kind == 'length' %}
        {% do return({'text': "''" if values[0] else 'rpad(' ~ column ~ ', ' ~ ((values[-1] or 0) + 1) ~ ", '?')"}) %}
    {% elif check.kind == 'in_table' %}
        {% do return({'text': "'?' || " ~ column, 'number': '-1 - abs(' ~ column ~ ')'}) %}
    {% elif check.kind == 'is_null' %}
        {% do return({'text': unexpected, 'number': '0', 'boolean': 'false'}) %}
    {% elif check.kind == 'regex' or check.get('dbt_test', {}).get('reads_text') %}
        {% do return({'text': unexpected}) %}
    {% endif %}
    {% do return(none) %}
{% endmacro %}
