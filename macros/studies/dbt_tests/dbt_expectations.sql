{% macro _dbt_rule__dbt_expectations(name, given, test) %}
    {% set short = modules.re.sub('^expect_(column_values_to_|column_value_|column_pair_values_|select_column_values_to_)?', '', name) %}
    {% set scope = given.get('row_condition') %}
    {% set rule = none if given.get('group_by_columns') else assay._expected_value(short, given) or assay._expected_text(short, given)
        or assay._expected_of_several(short, given, scope, test) %}
    {% do return(dict({'scope': scope}, **rule) if rule else none) %}
{% endmacro %}


{% macro _expected_value(short, given) %}
    {% set column = given.get('column_name') %}
    {% if short == 'not_be_null' %}
        {% do return({'passes': column ~ ' is not null', 'like': {'not_null': true, 'missing': 'fail'}}) %}
    {% elif short == 'be_null' %}
        {% do return({'passes': column ~ ' is null', 'like': {'is_null': true, 'missing': 'fail'}}) %}
    {% elif short in ['be_between', 'expression_between'] %}
        {% set rule = assay._range_rule(given.get('expression', column), given.get('min_value'), given.get('max_value'), not given.get('strictly')) %}
        {% do return(rule if short == 'be_between' else {'passes': rule.passes}) %}
    {% elif short == 'expression_is_true' %}
        {% do return({'passes': assay._all_of([given.expression]) ~ ' ' ~ given.get('test_condition', '= true')}) %}
    {% elif short == 'not_be_in_set' %}
        {% do return(assay._set_rule(column, given.value_set, given.get('quote_values', true), 'not_in_set', dbt.type_string())) %}
    {% elif short == 'be_in_set' %}
        {% set rule = assay._set_rule(column, given.value_set, given.get('quote_values', true), 'in_set', dbt.type_string()) %}
        {% do return({'passes': 'coalesce(' ~ rule.passes ~ ', false)', 'like': dict(rule.like, missing='fail') if rule.like else none}) %}
    {% endif %}
    {% do return(none) %}
{% endmacro %}


{% macro _expected_text(short, given) %}
    {% set column, pattern = given.get('column_name'), modules.re.fullmatch('(not_)?match_(regex|like_pattern)(_list)?', short) %}
    {% if short in ['lengths_to_be_between', 'lengths_to_equal'] %}
        {% set low, high = given.get('value', given.get('min_value')), given.get('value', given.get('max_value')) %}
        {% set rule = assay._range_rule(dbt.length(column).split() | join(' '), low, high, not given.get('strictly')) %}
        {% set is_plain = rule.like and not given.get('strictly') and not [low, high] | reject('none') | reject('integer') | list %}
        {% do return({'passes': rule.passes, 'like': {'length': [low, high]} if is_plain else none}) %}
    {% elif not pattern %}
        {% do return(none) %}
    {% endif %}
    {% set negated, sort, is_list = pattern.groups() %}
    {% set tests = [] %}
    {% for text in (given[sort ~ '_list'] if is_list else [given[sort]]) %}
        {% do tests.append(column ~ (' not' if negated else '') ~ " like '" ~ text ~ "'" if sort == 'like_pattern'
            else dbt_expectations.regexp_instr(column, text, is_raw=given.get('is_raw', false), flags=given.get('flags', '')) | trim
                ~ (' = 0' if negated else ' > 0')) %}
    {% endfor %}
    {% do return({'passes': tests | join(' and ' if given.get('match_on') == 'all' else ' or '), 'reads_text': true}) %}
{% endmacro %}


{# The tests that compare a value with another column or another row. #}
{% macro _expected_of_several(short, given, scope, test) %}
    {% set column, first, second = given.get('column_name'), given.get('column_A'), given.get('column_B') %}
    {% if short in ['A_to_be_greater_than_B', 'to_be_equal'] %}
        {% do return({'passes': first ~ (' = ' if short == 'to_be_equal' else ' >= ' if given.get('or_equal') else ' > ') ~ second}) %}
    {% elif short == 'to_be_in_set' %}
        {% set pairs = [] %}
        {% for pair in given.value_pairs_set %}
            {% do pairs.append('(' ~ first ~ ' = ' ~ pair[0] ~ ' and ' ~ second ~ ' = ' ~ pair[1] ~ ')') %}
        {% endfor %}
        {% do return({'passes': pairs | join(' or ')}) %}
    {% elif short in ['be_increasing', 'be_decreasing'] %}
        {% set before = 'lag(' ~ column ~ ')' ~ assay._test_window(test, scope, given.get('group_by'), [given.get('sort_column') or column] + test.tie_break) %}
        {% set more, less = (column, before) if short == 'be_increasing' else (before, column) %}
        {% do return({'words': column ~ ' ' ~ short[3:], 'passes': more ~ (' > ' if given.get('strictly', true) else ' >= ') ~ less
            ~ (' and ' ~ more ~ ' - ' ~ less ~ ' = ' ~ given.step if given.get('step') else '')}) %}
    {% elif short not in ['be_unique', 'compound_columns_to_be_unique', 'be_unique_within_record'] %}
        {% do return(none) %}
    {% endif %}
    {% set columns = assay._listed_columns(given.get('column_list') or [column], given) %}
    {% set ignored = columns | join(' is null or ' if given.get('ignore_row_if') == 'any_value_is_missing' else ' is null and ') ~ ' is null' %}
    {# The package puts no brackets round its row_condition either. #}
    {% set scope = (scope ~ '\n and ' if scope else '') ~ 'not (' ~ ignored ~ ')' %}
    {% if short != 'be_unique_within_record' %}
        {% do return(dict(assay._unique_rule(columns, scope, test), counts='n_records')) %}
    {% endif %}
    {% set apart = [columns[0] ~ ' is not null'] %}
    {% for one in columns %}
        {% for other in columns[loop.index:] %}
            {% do apart.append('cast(' ~ one ~ ' as ' ~ dbt.type_string() ~ ') <> cast(' ~ other ~ ' as ' ~ dbt.type_string() ~ ')') %}
        {% endfor %}
    {% endfor %}
    {% do return({'passes': 'coalesce(' ~ apart | join('\n            and ') ~ ', false)', 'scope': scope, 'words': columns | join(', ') ~ ' all different'}) %}
{% endmacro %}
