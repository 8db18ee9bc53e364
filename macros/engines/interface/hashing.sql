{# The pieces of a draw's hash that engines spell differently. Their values must never change. #}

{% macro _xor(left, right) %}
    {% do return(adapter.dispatch('_xor', 'assay')(left, right)) %}
{% endmacro %}

{% macro default___xor(left, right) %}{% do return(assay._not_implemented('_xor')) %}{% endmacro %}


{% macro _bit_and(left, right) %}
    {% do return(adapter.dispatch('_bit_and', 'assay')(left, right)) %}
{% endmacro %}

{% macro default___bit_and(left, right) %}{% do return(assay._not_implemented('_bit_and')) %}{% endmacro %}


{# A bigint shifted right, keeping its sign. #}
{% macro _shift_right(sql, bits) %}
    {% do return(adapter.dispatch('_shift_right', 'assay')(sql, bits)) %}
{% endmacro %}

{% macro default___shift_right(sql, bits) %}{% do return(assay._not_implemented('_shift_right')) %}{% endmacro %}


{# The md5 of a text's UTF-8 bytes, in lower-case hex. #}
{% macro _md5(text) %}
    {% do return(adapter.dispatch('_md5', 'assay')(text)) %}
{% endmacro %}

{% macro default___md5(text) %}{% do return('md5(' ~ text ~ ')') %}{% endmacro %}


{# The top 60 bits of a text's md5, read as a little-endian number. #}
{% macro _md5_number(text) %}
    {% do return(adapter.dispatch('_md5_number', 'assay')(text)) %}
{% endmacro %}

{% macro default___md5_number(text) %}{% do return(assay._not_implemented('_md5_number')) %}{% endmacro %}

{# That number in hex, for an engine to parse. translate() reverses the bytes. #}
{% macro _md5_number_in_hex(text) -%}
    translate('opmnklijghefcda', 'abcdefghijklmnop', substr({{ assay._md5(text) }}, 17))
{%- endmacro %}


{# The bigint that a value's _as_text spells (`7`, `-7`, but not `007`), or else the md5 number of that text. #}
{% macro _value_number(sql, column_type=none) %}
    {% set kind, text = assay._known_kind(column_type), assay._on_own_lines(assay._as_text(sql, column_type)) %}
    {% if kind == 'integer' and not modules.re.match('u?huge|ubig', column_type.type | default('huge') | lower) %}
        {% do return(assay._bigint(sql)) %}
    {% elif kind in ['boolean', 'date', 'timestamp', 'timestamptz'] %}
        {% do return(assay._md5_number(text)) %}
    {% endif %}
    {% set spelled = 'coalesce(' ~ adapter.dispatch('_spelled_bigint', 'assay')(text) ~ ',\n    ' ~ assay._md5_number(text) ~ ')' %}
    {% do return(spelled if kind else assay._by_kind(sql, none, {'integer': adapter.dispatch('_integer_as_bigint', 'assay')(sql)}, spelled)) %}
{% endmacro %}

{# The bigint whose own text is `text`, or else NULL. #}
{% macro default___spelled_bigint(text) %}{% do return(assay._not_implemented('_spelled_bigint')) %}{% endmacro %}

{# An integer as a bigint, by SQL that is valid for a value of any type. #}
{% macro default___integer_as_bigint(sql) %}{% do return(assay._bigint(assay._text(sql))) %}{% endmacro %}
