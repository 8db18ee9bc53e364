{# A column or a field as a check reads it: {sql, type}, where the type is {type, kind} or none.
   While a check is being stacked with others, each column is listed in `context.inputs`, and a name stands in for it. #}
{% macro _checked_column(name, check, context) %}
    {% set column = {'sql': assay._column(name, context.types), 'type': assay._find_column(name, context.types), 'zone': none} %}
    {% set how, detail = check.read_as.get(name, [none, none]) %}
    {% if how == 'number' %}
        {% do column.update(sql=assay._number_in_text(column.sql, detail), type={'type': 'double', 'kind': 'float'}) %}
    {% elif how == 'timestamp' %}
        {% do column.update(sql=assay._timestamp_in_text(column.sql, name, context.place), type={'type': 'timestamp', 'kind': 'timestamp'}) %}
    {% elif how == 'written' %}
        {% do column.update(sql=assay._identifier(detail), type={'type': 'varchar', 'kind': 'text'}) %}
    {% elif how == 'zone' %}
        {% do column.update(zone=detail) %}
    {% endif %}
    {% if column.type and not column.type.kind %}
        {% do column.update(type=none) %}
    {% endif %}
    {% if context.inputs is none %}
        {% do return(column) %}
    {% endif %}
    {% do context.inputs.extend([] if column in context.inputs else [column]) %}
    {% do return(dict(column, sql='assay_input_' ~ (context.inputs.index(column) + 1))) %}
{% endmacro %}


{% macro _checked_columns(names, check, context) %}
    {% set columns = [] %}
    {% for name in names %}
        {% do columns.append(assay._checked_column(name, check, context)) %}
    {% endfor %}
    {% do return(columns) %}
{% endmacro %}


{# A parsed check's `read_as` holds what Python has learned from the data and no type tells. It maps a column to one of:
   ['number', decimal mark] and ['timestamp', none] for text that holds those; ['zone', name] for a frame's own time zone;
   ['written', column] where that other column has a file's own text for it. #}
{% macro _check_readings(readings, place) %}
    {% for reading in assay._known_keys(readings, readings if readings is mapping else ['the columns'], place, 'read_as').values() %}
        {% do assay._one_of(assay._list(reading, place, 'each item of read_as', 2, 2)[0], ['number', 'timestamp', 'zone', 'written'], place, 'read_as') %}
    {% endfor %}
    {% do return(dict(readings)) %}
{% endmacro %}


{# The check, set to read a column of text as numbers or as timestamps if it compares the column with those. #}
{% macro _reading_as_compared(check, declared, types) %}
    {% set values = assay._check_operands(check, declared)[:2] | reject('mapping') | list %}
    {% set column = assay._find_column(check.column, types) if values else none %}
    {% if not column or column.kind != 'text' or check.column in check.read_as %}
        {% do return(check) %}
    {% elif values[0] is number and values[0] is not boolean %}
        {% do return(dict(check, read_as=dict(check.read_as, **{check.column: ['number', '.']}))) %}
    {% elif values[0].year is defined or (declared.compares == 'order' and modules.re.fullmatch(assay._timestamp_pattern(), values[0] | string)) %}
        {% do return(dict(check, read_as=dict(check.read_as, **{check.column: ['timestamp', none]}))) %}
    {% endif %}
    {% do return(check) %}
{% endmacro %}


{# The number that text spells, or NULL. `marks` is the decimal mark, then any signs that may group thousands. #}
{% macro _number_in_text(sql, marks) %}
    {% set mark, signs = (marks or '.')[0], (marks or '.')[1:] %}
    {% set text = 'trim(' ~ assay._as_text(assay._text(sql), {'kind': 'text'}) ~ ')' %}
    {% set whole = '([0-9]{1,200}|[1-9][0-9]{0,2}([' ~ signs ~ '][0-9]{3}){1,9})' if signs else '[0-9]{1,200}' %}
    {% set pattern = '[-+]?(' ~ whole ~ '([' ~ mark ~ '][0-9]{0,200})?|[' ~ mark ~ '][0-9]{1,200})([eE][-+]?[0-9]{1,2})?' %}
    {% set bare = 'translate(' ~ text ~ ', ' ~ assay._literal(marks) ~ ", '.')" if mark == ',' or signs else text %}
    {% do return('(case when ' ~ assay._matches(text, pattern, true, '') ~ '\n            then ' ~ assay._double(bare) ~ ' end)') %}
{% endmacro %}


{# Whether text is neither a number nor a usual word for a missing one. NULL for NULL. #}
{% macro _is_word(sql, marks) %}
    {% do return('(lower(trim(' ~ assay._text(sql) ~ ")) not in ('', 'na', 'n/a', '#n/a', '<na>', 'null', 'none', 'nan')\n            and "
        ~ assay._number_in_text(sql, marks) ~ ' is null)') %}
{% endmacro %}


{% macro _timestamp_pattern() %}[0-9]{4}-[0-9]{2}-[0-9]{2}([ T][0-9]{2}:[0-9]{2}(:[0-9]{2}([.][0-9]+)?)?(Z|[+]00:00)?)?{% endmacro %}


{# Other spellings than 2024-01-31 stop the query, since no order of them is sure to be that of the dates. #}
{% macro _timestamp_in_text(sql, name, place) %}
    {% set text = assay._as_text(sql, {'kind': 'text'}) %}
    {% set refusal = assay._fail([place ~ ': the column ' ~ assay._shown(name) ~ ' must hold dates, but is text: it holds ', sql, '. Cast it first.']) %}
    {% do return('cast(case when ' ~ assay._matches(text, assay._timestamp_pattern(), true, place)
        ~ '\n            then replace(replace(replace(' ~ text ~ ", 'T', ' '), 'Z', ''), '+00:00', '')"
        ~ '\n            when ' ~ sql ~ ' is not null then ' ~ assay._text(refusal) ~ ' end as timestamp)') %}
{% endmacro %}


{# The macros below take columns from _checked_column. #}

{% macro _any_missing(columns) %}
    {% set tests = [] %}
    {% for column in columns %}
        {% do tests.append(assay._is_missing(column.sql, column.type)) %}
    {% endfor %}
    {% do return(tests[0] if tests | length == 1 else '(' ~ tests | join('\n            or ') ~ ')') %}
{% endmacro %}


{% macro _unless_any_missing(columns, result) %}
    {% do return('(case when not ' ~ assay._any_missing(columns) ~ '\n            then ' ~ result ~ ' end)') %}
{% endmacro %}
