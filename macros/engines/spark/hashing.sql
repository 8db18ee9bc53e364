{% macro spark___xor(left, right) %}{% do return('((' ~ left ~ ') ^ (' ~ right ~ '))') %}{% endmacro %}


{% macro spark___shift_right(sql, bits) %}{% do return('shiftright(' ~ sql ~ ', ' ~ bits ~ ')') %}{% endmacro %}


{% macro spark___md5_number(text) -%}
    cast(conv(translate('opmnklijghefcda', 'abcdefghijklmnop', substr(md5({{ text }}), 17)), 16, 10) as bigint)
{%- endmacro %}


{% macro spark___value_number(sql, text) -%}
    coalesce(try_cast(case when typeof({{ sql }}) in ('bigint', 'int', 'smallint', 'tinyint') then cast({{ sql }} as string)
        when {{ text }} rlike '^(0|-?[1-9][0-9]*)\\z' then {{ text }} end as bigint), {{ assay._md5_number(text) }})
{%- endmacro %}
