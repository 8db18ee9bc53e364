{# The pieces of a draw's hash that engines spell differently. Their values must never change. #}

{% macro _xor(left, right) %}
    {% do return(adapter.dispatch('_xor', 'assay')(left, right)) %}
{% endmacro %}

{% macro default___xor(left, right) %}{% do return('xor(' ~ left ~ ', ' ~ right ~ ')') %}{% endmacro %}


{# A bigint shifted right, keeping its sign. #}
{% macro _shift_right(sql, bits) %}
    {% do return(adapter.dispatch('_shift_right', 'assay')(sql, bits)) %}
{% endmacro %}

{% macro default___shift_right(sql, bits) %}{% do return('(' ~ sql ~ ' >> ' ~ bits ~ ')') %}{% endmacro %}


{# The top 60 bits of a text's md5, read as a little-endian number. DuckDB has that without parsing
   hex, which would cost nearly as much as the digest. Elsewhere translate() reverses the bytes. #}
{% macro _md5_number(text) %}
    {% do return(adapter.dispatch('_md5_number', 'assay')(text)) %}
{% endmacro %}

{% macro default___md5_number(text) -%}
    cast(md5_number({{ text }}) >> 68 as bigint)
{%- endmacro %}


{# The bigint that a value's _as_text spells (`7`, `-7`, but not `007`), or else the md5 number of that text. #}
{% macro _value_number(sql) %}
    {% do return(adapter.dispatch('_value_number', 'assay')(sql, assay._as_text(sql))) %}
{% endmacro %}

{# Digits sort before `:`, which spares most text the regex. #}
{% macro default___value_number(sql, text) -%}
    case when typeof({{ sql }}) in ('BIGINT', 'INTEGER', 'SMALLINT', 'TINYINT', 'UINTEGER', 'USMALLINT', 'UTINYINT') then try_cast({{ sql }} as bigint)
        else coalesce(try_cast(case when {{ text }} < ':' and regexp_full_match({{ text }}, '0|-?[1-9][0-9]*') then {{ text }} end as bigint), {{ assay._md5_number(text) }}) end
{%- endmacro %}
