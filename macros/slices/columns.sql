{# The columns to search, as a list of {name, sql, type, cut, value}. `cut` is 'ranges' or 'values', and `value` is SQL
   for the double or the text by which a row is placed. With no `over`, they are all of `types` that suit, except `taken`. #}
{% macro _slice_columns(over, types, taken, macro, argument='over') %}
    {% set ordered = ['integer', 'float', 'decimal', 'date', 'timestamp', 'timestamptz'] %}
    {% set wanted = [] %}
    {% for item in assay._list([] if over is none else [over] if over is string or over is mapping else over, macro, argument) %}
        {% do wanted.extend(item.items() if item is mapping else [(item, none)]) %}
    {% endfor %}
    {% do assay._columns(wanted | map('first') | list, macro, argument) %}
    {% if not wanted %}
        {% for name, type in (types or {}).items() if type.kind in ordered + ['text', 'boolean'] and name | lower not in taken | map('lower') %}
            {% do wanted.append((name, none)) %}
        {% endfor %}
    {% endif %}
    {% if types is none and (not wanted or none in wanted | map('last')) %}
        {% do assay._refuse(macro, 'the types of the columns are not known here. Give a ref() or a source() that is not ephemeral, '
            ~ 'or say in ' ~ argument ~ " how to cut each column, as in {'age': 'ranges', 'region': 'values'}.") %}
    {% elif not 1 <= wanted | length <= 100 %}
        {% do assay._refuse(macro, 'there are ' ~ wanted | length ~ ' columns to search. Name from 1 to 100 in ' ~ argument ~ '.') %}
    {% endif %}

    {% set columns = [] %}
    {% for name, cut in wanted %}
        {% set type = assay._find_column(name, types) if types else none %}
        {% if types and not type %}
            {% do assay._refuse(macro, argument ~ ' names ' ~ assay._shown(name) ~ ', which is no column. ' ~ assay._choices(name, types | list)) %}
        {% endif %}
        {% set cut = ('ranges' if type.kind in ordered else 'values') if cut is none
            else assay._one_of(cut, ['ranges', 'values'], macro, 'the way to cut ' ~ assay._shown(name)) %}
        {% if type and (type.kind in ['list', 'struct'] or (cut == 'ranges' and type.kind not in ordered)) %}
            {% do assay._refuse(macro, 'the column ' ~ assay._shown(name) ~ ' holds ' ~ type.type ~ ', which cannot be cut into ' ~ cut
                ~ '. Cast it, or leave it out of ' ~ argument ~ '.') %}
        {% endif %}
        {% set sql = assay._column(name, types) %}
        {% set is_day = cut == 'ranges' and type and type.kind in ['date', 'timestamp', 'timestamptz'] %}
        {% do columns.append({'name': name, 'sql': sql, 'type': type, 'cut': cut, 'is_day': is_day,
            'value': assay._as_text(sql, type) if cut == 'values' else assay._double(assay._day_number(sql, type) if is_day else sql)}) %}
    {% endfor %}
    {% do return(columns) %}
{% endmacro %}


{# A day as a number, counted as if every month had 31 days, so that plain arithmetic turns it back into a date. #}
{% macro _day_number(sql, type) -%}
    {%- set day = 'cast(substr(' ~ assay._as_text(sql, type) ~ ', 1, 10) as date)' if type.kind == 'timestamptz' else sql -%}
    extract(year from {{ day }}) * 372
            + extract(month from {{ day }}) * 31
            + extract(day from {{ day }}) - 32
{%- endmacro %}


{% macro _day_text(number) -%}
    {%- set days = assay._bigint(number) -%}
    concat_ws('-', lpad({{ assay._text(assay._whole_division(days, 372)) }}, 4, '0'),
            lpad({{ assay._text(assay._whole_division(days ~ ' % 372', 31) ~ ' + 1') }}, 2, '0'),
            lpad({{ assay._text(days ~ ' % 31 + 1') }}, 2, '0'))
{%- endmacro %}


{# The select list of the columns that _slice_search reads: assay_value_1 and so on. #}
{% macro _slice_values(columns) -%}
    {%- for column in columns %}
        {{ column.value }} as assay_value_{{ loop.index }}{{ ',' if not loop.last }}
    {%- endfor %}
{%- endmacro %}


{# The pieces of SQL from which a column's conditions are put together, as a table with a row for each column.
   A float of 32 bits or a long decimal is compared as a double, as it was when it was placed in a range. #}
{% macro _slice_spellings(columns) -%}
    values
    {%- for column in columns %}
    {%- set kind, type = column.type.kind if column.type else 'other', (column.type.type if column.type else '') | lower %}
    {%- set as_double, has_numbers = assay._double(column.sql), column.cut == 'ranges' and not column.is_day %}
    {%- if column.is_day %}
        {%- set utc = modules.datetime.datetime.fromisoformat('2001-02-03T00:00:00+00:00') %}
        {%- set around = assay._literal(utc if kind == 'timestamptz' else utc.date()).split('2001-02-03') %}
        {%- set subject = column.sql %}
    {%- elif column.cut == 'ranges' %}
        {%- set is_exact = kind == 'integer' or modules.re.match('double|float8|(decimal|numeric)[(]([0-9]|1[0-5]),', type) %}
        {%- set subject = column.sql if is_exact else as_double %}
    {%- else %}
        {%- set is_plain = kind in ['integer', 'boolean'] or modules.re.match('varchar|text|string|character varying|enum', type) %}
        {%- set subject = assay._by_bytes(column.sql, column.type) if is_plain else column.value.split('\n') | map('trim') | join(' ') %}
    {%- endif %}
        ({{ loop.index }}, {{ assay._literal(column.name) }}, {{ assay._literal(column.sql) }}, {{ assay._literal(subject) }},
            {{ assay._literal(as_double if has_numbers else '') }},
            {{ assay._literal(assay._is_missing(column.sql, column.type) if has_numbers else '') }},
            {{ assay._literal(around[0] if column.is_day else '') }}, {{ assay._literal(around[1] if column.is_day else '') }},
            {{ assay._literal('day' if column.is_day else 'whole' if kind in ['integer', 'boolean'] else 'other') }}){{ ',' if not loop.last }}
    {%- endfor %}
{%- endmacro %}
