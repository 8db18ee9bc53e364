{# What a query over checks needs: `results`, an expression for each check that is true where a row
   passes, false where it fails and NULL where the answer is missing; and `rows`, what follows `from`. #}
{% macro _check_results(source, checks, key, macro, columns='*') %}
    {% set key = assay._columns(key, macro, 'key') %}
    {% set results, rows = [], ['(select ' ~ columns ~ ' from ' ~ assay._source(source, macro) ~ ') as assay_checked'] %}
    {% for check in checks %}
        {% set place = macro ~ ': ' ~ assay._shown(check.name) %}
        {% set scope = assay._condition(check.where, place, 'where') if check.where else none %}
        {% if check.kind == 'in_table' %}
            {% set known = 'assay_known_' ~ loop.index %}
            {% do rows.append(assay._lookup_join(check, known, place)) %}
            {% set result = assay._unless_missing([check.column], known ~ '.' ~ known ~ '_value is not null') %}
        {% elif check.kind == 'unique' %}
            {% set result = assay._unique_result(check, scope, key) %}
        {% elif check.kind in ['increasing', 'decreasing'] %}
            {% set result = assay._sequence_result(check, scope, key, place) %}
        {% else %}
            {% set result = assay._row_result(check, place) %}
        {% endif %}
        {% do results.append('case when ' ~ scope ~ ' then ' ~ result ~ ' else true end' if scope else result) %}
    {% endfor %}
    {% do return({'results': results, 'rows': rows | join('\n    ')}) %}
{% endmacro %}


{# Whether a result is a failure. Never NULL. #}
{% macro _check_failed(check, result) %}
    {% do return('(' ~ result ~ (' is false)' if check.missing == 'pass' else ' is not true)')) %}
{% endmacro %}


{# The names of the checks that a row fails, as one text. `failures` is a condition for each, by
   default its column of the mask. #}
{% macro _failed_checks(checks, failures=none) %}
    {% set names = [] %}
    {% for check in checks %}
        {% do names.append('case when ' ~ (failures[loop.index0] if failures else assay._fails(check))
            ~ ' then ' ~ assay._literal(check.name) ~ ' end') %}
    {% endfor %}
    {# A function takes at most 100 arguments on PostgreSQL. #}
    {% set joined = [] %}
    {% for some in names | batch(50) %}
        {% do joined.append("nullif(concat_ws(', ', " ~ some | join(', ') ~ "), '')") %}
    {% endfor %}
    {% do return(joined[0] if joined | length == 1 else "concat_ws(', ', " ~ joined | join(', ') ~ ')') %}
{% endmacro %}


{# The result of a check that looks at one row alone. #}
{% macro _row_result(check, place) %}
    {% set kind, value = check.kind, check[check.kind] %}
    {% if kind == 'expr' %}
        {% do return(assay._condition(value, place, 'expr')) %}
    {% elif kind in ['not_null', 'complete'] %}
        {% do return(assay._unless_missing(value if kind == 'complete' else [check.column], 'true')) %}
    {% endif %}

    {% set column = assay._identifier(check.column) %}
    {% set negation = 'not ' if kind in ['outside', 'not_in_set'] else '' %}
    {% if kind == 'is_null' %}
        {% do return(assay._is_missing(column)) %}
    {% elif kind in ['in_set', 'not_in_set'] %}
        {% do return(assay._unless_missing([check.column], negation ~ assay._is_among(column, value))) %}
    {% elif kind == 'regex' %}
        {% do return(assay._matches(assay._as_text(column), value, check.full, place)) %}
    {% elif kind == 'length' %}
        {% do return('(length(' ~ assay._as_text(column) ~ ') '
            ~ ('>= ' ~ value[0] if value[1] is none else 'between ' ~ value | join(' and ')) ~ ')') %}
    {% endif %}

    {% set is_range = kind in ['between', 'outside'] %}
    {% set others = (value if is_range else [value]) | select('mapping') | map(attribute='column') | list %}
    {% if not is_range %}
        {% set test = assay._compared(column, {'gt': '>', 'ge': '>=', 'lt': '<', 'le': '<=', 'eq': '=', 'ne': '<>'}[kind], value) %}
    {% elif others or false in check.inclusive or value[0] is string %}
        {% set test = assay._compared(column, '>=' if check.inclusive[0] else '>', value[0])
            ~ ' and ' ~ assay._compared(column, '<=' if check.inclusive[1] else '<', value[1]) %}
    {% else %}
        {% set test = column ~ ' between ' ~ assay._value_for(column, value[0]) ~ ' and ' ~ assay._value_for(column, value[1]) %}
    {% endif %}
    {% set test = negation ~ '(' ~ test ~ ')' %}
    {# Against values alone, NULL gives NULL by itself, and the test for NaN is free unless the column is of floats. #}
    {% do return(assay._unless_missing([check.column] + others, test) if others else assay._unless_nan(column, test)) %}
{% endmacro %}


{# `column operator operand`, where the operand is a value or {column: other}. #}
{% macro _compared(column, operator, operand) %}
    {% if operand is mapping %}
        {% do return(assay._compare(column, operator, assay._identifier(operand.column))) %}
    {% endif %}
    {% set value = assay._value_for(column, operand) %}
    {% do return(column ~ ' ' ~ operator ~ ' ' ~ (assay._sorted_text(value) if operand is string and operator not in ['=', '<>'] else value)) %}
{% endmacro %}


{# A join, because PostgreSQL reruns an `in (select ...)` for every row once it outgrows work_mem. #}
{% macro _lookup_join(check, known, place) %}
    {% if check.in_table.table is none %}
        {% do assay._refuse(place, 'only a study in dbt can name a model or a source. Give in_table its `table`.') %}
    {% endif %}
    {% do return('left join (select distinct assay_other.' ~ assay._identifier(check.in_table.column) ~ ' as ' ~ known ~ '_value from (select * from '
        ~ assay._source(check.in_table.table, place) ~ ') as assay_other) as ' ~ known
        ~ ' on ' ~ known ~ '.' ~ known ~ '_value = assay_checked.' ~ assay._identifier(check.column)) %}
{% endmacro %}


{% macro _any_missing(columns) %}
    {% set tests = [] %}
    {% for column in columns %}
        {% do tests.append(assay._is_missing(assay._identifier(column))) %}
    {% endfor %}
    {% do return(tests[0] if tests | length == 1 else '(' ~ tests | join(' or ') ~ ')') %}
{% endmacro %}


{% macro _unless_missing(columns, sql) %}
    {% do return('case when not ' ~ assay._any_missing(columns) ~ ' then ' ~ sql ~ ' end') %}
{% endmacro %}
