{# The pieces of a draw's hash that engines spell differently. Their values must never change. #}

{% macro _xor(left, right) %}
    {% do return(adapter.dispatch('_xor', 'assay')(left, right)) %}
{% endmacro %}

{% macro default___xor(left, right) %}{% do return('xor(' ~ left ~ ', ' ~ right ~ ')') %}{% endmacro %}
{% macro postgres___xor(left, right) %}{% do return('((' ~ left ~ ') # (' ~ right ~ '))') %}{% endmacro %}
{% macro spark___xor(left, right) %}{% do return('((' ~ left ~ ') ^ (' ~ right ~ '))') %}{% endmacro %}


{# A bigint shifted right, keeping its sign. #}
{% macro _shift_right(sql, bits) %}
    {% do return(adapter.dispatch('_shift_right', 'assay')(sql, bits)) %}
{% endmacro %}

{% macro default___shift_right(sql, bits) %}{% do return('(' ~ sql ~ ' >> ' ~ bits ~ ')') %}{% endmacro %}
{% macro spark___shift_right(sql, bits) %}{% do return('shiftright(' ~ sql ~ ', ' ~ bits ~ ')') %}{% endmacro %}


{# The top 60 bits of a text's md5, read as a little-endian number. DuckDB has that without parsing
   hex, which would cost nearly as much as the digest. Elsewhere translate() reverses the bytes. #}
{% macro _md5_number(text) %}
    {% do return(adapter.dispatch('_md5_number', 'assay')(text)) %}
{% endmacro %}

{% macro default___md5_number(text) -%}
    cast(md5_number({{ text }}) >> 68 as bigint)
{%- endmacro %}

{% macro postgres___md5_number(text) -%}
    ('x' || translate('opmnklijghefcda', 'abcdefghijklmnop', substr(md5({{ text }}), 17)))::bit(60)::bigint
{%- endmacro %}

{% macro spark___md5_number(text) -%}
    cast(conv(translate('opmnklijghefcda', 'abcdefghijklmnop', substr(md5({{ text }}), 17)), 16, 10) as bigint)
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

{% macro postgres___value_number(sql, text) -%}
    coalesce((case when pg_typeof({{ sql }}) in ('int8'::regtype, 'int4'::regtype, 'int2'::regtype) then {{ sql }}::text
        when (case when {{ text }} ~ '^(0|-?[1-9][0-9]{0,18})$' then {{ text }} end)::numeric between -9223372036854775808 and 9223372036854775807
        then {{ text }} end)::bigint, {{ assay._md5_number(text) }})
{%- endmacro %}

{% macro spark___value_number(sql, text) -%}
    coalesce(try_cast(case when typeof({{ sql }}) in ('bigint', 'int', 'smallint', 'tinyint') then cast({{ sql }} as string)
        when {{ text }} rlike '^(0|-?[1-9][0-9]*)\\z' then {{ text }} end as bigint), {{ assay._md5_number(text) }})
{%- endmacro %}
