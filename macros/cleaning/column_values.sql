{# `sql` in a column's type. Text is left alone, since a cast to varchar(n) would cut it without a word. #}
{% macro _in_type(sql, type) %}
    {% set castable = type.kind in ['integer', 'float', 'decimal', 'date', 'timestamp', 'timestamptz', 'time'] or (type.type or '') | lower == 'uuid' %}
    {% do return('cast(' ~ sql ~ ' as ' ~ type.type ~ ')' if castable else sql) %}
{% endmacro %}


{# What an integer or decimal type holds: its decimal `places`, and values from `least` to under `beyond`. None for other types. #}
{% macro _exact_range(type) %}
    {% set name = (type.type or '') | lower %}
    {% set digits = modules.re.findall('[0-9]+', name) | map('int') | list %}
    {% if type.kind == 'integer' %}
        {% set bits = 8 if 'tiny' in name or name == 'byte' else 16 if 'small' in name or name in ['int2', 'short']
            else 32 if name in ['int', 'int4', 'integer', 'uinteger'] else 64 %}
        {% set least = 0 if name[0] == 'u' else -(2 ** (bits - 1)) %}
        {% do return({'places': 0, 'least': least, 'beyond': least + 2 ** bits}) %}
    {% elif type.kind == 'decimal' and digits %}
        {% set places = (digits + [0])[1] %}
        {% do return({'places': places, 'least': 10 ** -places - 10 ** (digits[0] - places), 'beyond': 10 ** (digits[0] - places)}) %}
    {% endif %}
    {% do return(none) %}
{% endmacro %}


{# A value to put in a column. A number that the type cannot hold, such as 2.5 among integers, widens the
   column rather than change: a new file may hold only whole numbers where the training rows did not. #}
{% macro _column_value(value, type, repair) %}
    {% set numbers, moments = ['integer', 'float', 'decimal'], ['date', 'timestamp', 'timestamptz'] %}
    {% if type.kind == 'decimal' and value is string and modules.re.fullmatch('-?[0-9]+[.][0-9]+', value) %}
        {# A recipe holds as text a decimal that has too many digits for a float. #}
        {% do return(assay._in_type(assay._literal(value), type)) %}
    {% elif type.kind == 'interval' and value is string %}
        {# A recipe holds a duration as Python writes it: 1 day, 0:00:05. #}
        {% do return('cast(' ~ assay._literal(value.replace(',', '')) ~ ' as ' ~ type.type ~ ')') %}
    {% elif type.kind in numbers and value is string and modules.re.fullmatch('[-+]?[0-9]+([.][0-9]*)?[eE][-+]?[0-9]+', value) %}
        {# dbt's YAML reads 1e6 as text. #}
        {% set value = value | float %}
    {% endif %}
    {% set suited = ['boolean'] if value is boolean else numbers if value is number
        else ['text', 'time', 'interval', 'other'] + moments if value is string else moments + ['time', 'interval'] %}
    {% if type.kind and type.kind not in suited %}
        {% do assay._refuse(repair.place, 'the value ' ~ assay._check_value_text(value) ~ ' does not suit ' ~ assay._shown(repair.column)
            ~ ', whose type is ' ~ type.type ~ '. ' ~ ('Put it in quotes.' if type.kind == 'text' else 'Give a value of that type.')) %}
    {% endif %}
    {% set exact = assay._exact_range(type) %}
    {% if exact and not (exact.least <= value < exact.beyond and value | round(exact.places) == value) %}
        {% do return(assay._literal(value)) %}
    {% elif type.kind == 'integer' %}
        {% do return(assay._in_type(assay._literal(value | int), type)) %}
    {% endif %}
    {% do return(assay._in_type(assay._literal(value | string if type.kind == 'decimal' else value), type)) %}
{% endmacro %}
