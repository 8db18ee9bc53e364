{# A value as SQL, to compare with a column. `type` is the column's {type, kind}, if that is known. #}
{% macro _value_for(column, value, type=none) %}
    {% set kind = type.kind if type else none %}
    {% set seconds = assay._seconds_in(value) if kind == 'interval' or value.total_seconds is defined else none %}
    {% if seconds is not none %}
        {% do return("interval '" ~ ('%.6f' | format(seconds)).rstrip('0').rstrip('.') ~ "' second") %}
    {% elif value is boolean and kind in ['integer', 'float', 'decimal'] %}
        {% do return(value | int | string) %}
    {% elif value is string and kind in ['date', 'timestamp', 'timestamptz', 'time'] %}
        {% do return(adapter.dispatch('_text_for_type', 'assay')(assay._literal(value), type.type)) %}
    {% elif value is not float %}
        {% do return(assay._literal(value)) %}
    {% elif kind != 'float' and 2 ** 53 <= value | abs < 2 ** 63 %}
        {# Beside a float, a large whole number in the column would be rounded. #}
        {% do return(assay._literal(value | int)) %}
    {% endif %}
    {# A 32-bit 0.1 is above the 64-bit 0.1, so for such a column the value is rounded as the column's own were. #}
    {% set literal = assay._literal(value) %}
    {% if not 1e-37 < value | abs < 1e38 or (value | abs < 65536 and value * 256 % 1 == 0) %}
        {% do return(literal) %}
    {% elif type %}
        {% do return('cast(' ~ literal ~ ' as real)' if type.type | lower in ['float', 'real'] else literal) %}
    {% endif %}
    {% do return('case when ' ~ adapter.dispatch('_is_single_precision', 'assay')(column) ~ ' then cast(' ~ literal ~ ' as real) else ' ~ literal ~ ' end') %}
{% endmacro %}


{% macro default___is_single_precision(sql) %}{% do return(assay._not_implemented('_is_single_precision')) %}{% endmacro %}


{# Text that spells a date or a time. Most engines convert it by themselves. #}
{% macro default___text_for_type(literal, type) %}{% do return(literal) %}{% endmacro %}


{# Whether a value is one of `values`, which are all of one sort. NULL for NULL. #}
{% macro _is_among(sql, values, type=none) %}
    {% do return(adapter.dispatch('_is_among', 'assay')(sql, values, type)) %}
{% endmacro %}

{% macro default___is_among(sql, values, type) %}
    {% set lines = [[]] %}
    {% for value in values %}
        {% do lines.extend([[]] if lines[-1] | join(', ') | length > 50 else []) %}
        {% do lines[-1].append(assay._value_for(sql, value, type)) %}
    {% endfor %}
    {% set exact = assay._by_bytes(sql, type) if values[0] is string else sql %}
    {% do return('(' ~ exact ~ ' in (' ~ lines | map('join', ', ') | join(',\n            ') ~ '))') %}
{% endmacro %}


{# The number of a list's items, or else of the characters in a value's text. #}
{% macro _length(sql, type=none) %}
    {% if type and type.kind == 'list' %}
        {% do return(adapter.dispatch('_item_count', 'assay')(sql)) %}
    {% endif %}
    {% set characters = 'length(' ~ assay._as_text(sql, type) ~ ')' %}
    {% do return(characters if type else 'coalesce(' ~ adapter.dispatch('_item_count_if_list', 'assay')(sql) ~ ',\n            ' ~ characters ~ ')') %}
{% endmacro %}

{% macro default___item_count(sql) %}cardinality({{ sql }}){% endmacro %}

{# For a value whose type is not known: NULL unless it is a list. #}
{% macro default___item_count_if_list(sql) %}{% do return(assay._not_implemented('_item_count_if_list')) %}{% endmacro %}


{# A regex for the string literals of a user's SQL. #}
{% macro _string_token_pattern() %}
    {% do return(adapter.dispatch('_string_token_pattern', 'assay')()) %}
{% endmacro %}

{% macro default___string_token_pattern() %}'[^']*'{% endmacro %}
