{# _dbt_rule__PACKAGE(name, given, test) says which rows fail a package's generic test. `given` is its arguments, and `test` has its `where`
   and a `tie_break` for windows. It returns none for a test that is not about rows, or else:

   passes       SQL that is false where a row fails. NULL passes, as in the `where not (...)` of a test
   scope        SQL for the rows that it tests, beside its `where`
   words        the rule for a reader, where `passes` would not do
   like         the nearest check of assay's, if the test is of a plain column
   unique       the columns that must be unique together
   parent       {column, field, where}: a row also passes if its column is found in the table `to`
   counts       what dbt counts: 'rows', 'values', or values with their 'n_records'
   reads_text   it is about a pattern in text #}
{% macro _dbt_rule__dbt(name, given, test) %}
    {% set column = given.get('column_name') %}
    {% if name == 'not_null' %}
        {% do return({'passes': column ~ ' is not null', 'like': {'not_null': true, 'missing': 'fail'}}) %}
    {% elif name == 'unique' %}
        {% set rule = assay._unique_rule([column], none, test) %}
        {% do return(dict(rule, passes=column ~ ' is null or ' ~ rule.passes, counts='n_records')) %}
    {% elif name == 'accepted_values' %}
        {% do return(dict(assay._set_rule(column, given['values'], given.get('quote', true), 'in_set'), counts='n_records')) %}
    {% elif name == 'relationships' %}
        {% do return(assay._parent_rule(column, given.field, column ~ ' is null')) %}
    {% endif %}
    {% do return(none) %}
{% endmacro %}


{# The conditions that are given, joined by `and`, or none. The line break ends a trailing comment. #}
{% macro _all_of(conditions) %}
    {% set parts = [] %}
    {% for condition in conditions if condition %}
        {% do parts.append('(' ~ condition | trim ~ ('\n)' if '--' in condition | string else ')')) %}
    {% endfor %}
    {% do return(parts | join(' and ') or none) %}
{% endmacro %}


{# A window over the rows that a test sees. #}
{% macro _test_window(test, scope, partition, order=[]) %}
    {% set seen = assay._all_of([test.where, scope]) %}
    {% set partition = (['(' ~ seen ~ ')'] if seen else []) + ([partition] if partition is string else partition or []) %}
    {% do return(' over (' ~ ('partition by ' ~ partition | join(', ') if partition else '') ~ (' order by ' ~ order | join(', ') if order else '') ~ ')') %}
{% endmacro %}


{% macro _unique_rule(columns, scope, test) %}
    {% do return({'passes': 'count(*)' ~ assay._test_window(test, scope, columns) ~ ' = 1', 'scope': scope, 'unique': columns,
        'words': columns | join(', ') ~ ' unique', 'counts': 'values'}) %}
{% endmacro %}


{# dbt puts quotes round a value and escapes nothing, so a value is SQL as its user wrote it. #}
{% macro _set_rule(column, values, quote, kind, type=none) %}
    {% set items = [] %}
    {% for value in values %}
        {% do items.append(value if not quote else "cast('" ~ value ~ "' as " ~ type ~ ')' if type else "'" ~ value ~ "'") %}
    {% endfor %}
    {% set are_numbers = not values | reject('number') | list and not values | select('boolean') | list %}
    {% set are_texts = quote and not values | reject('string') | list and "'" not in values | join %}
    {% do return({'passes': column ~ (' in (' if kind == 'in_set' else ' not in (') ~ items | join(', ') ~ ')',
        'like': {kind: values} if are_numbers or are_texts else none}) %}
{% endmacro %}


{% macro _range_rule(sql, low, high, inclusive) %}
    {% set sides = [] %}
    {% for sign, bound in [('>', low), ('<', high)] if bound is not none %}
        {% do sides.append(sql ~ ' ' ~ sign ~ ('= ' if inclusive else ' ') ~ bound) %}
    {% endfor %}
    {% set bounds = [low, high] | reject('none') | list %}
    {% set like = none if not bounds or bounds | reject('number') | list or bounds != bounds | sort
        else {'between': bounds, 'inclusive': true if inclusive else false} if bounds[1:]
        else {('l' if low is none else 'g') ~ ('e' if inclusive else 't'): bounds[0]} %}
    {% do return({'passes': sides | join(' and ') or 'true', 'like': like}) %}
{% endmacro %}


{% macro _parent_rule(column, field, passes, where=none) %}
    {% do return({'passes': passes, 'parent': {'column': column, 'field': field, 'where': where},
        'words': column ~ " in another table's " ~ field, 'like': {'in_table': {'table': 'parent', 'column': field}}}) %}
{% endmacro %}
