{% macro spark___xor(left, right) %}{% do return('((' ~ left ~ ') ^ (' ~ right ~ '))') %}{% endmacro %}


{% macro spark___bit_and(left, right) %}{% do return('(' ~ left ~ ' & ' ~ right ~ ')') %}{% endmacro %}


{% macro spark___shift_right(sql, bits) %}{% do return('shiftright(' ~ sql ~ ', ' ~ bits ~ ')') %}{% endmacro %}


{% macro spark___md5_number(text) %}{% do return('cast(conv(' ~ assay._md5_number_in_hex(text) ~ ', 16, 10) as bigint)') %}{% endmacro %}


{% macro spark___spelled_bigint(text) -%}
    try_cast(regexp_extract({{ text }}, '^(0|-?[1-9][0-9]*)(?!(?s:.))', 1) as bigint)
{%- endmacro %}
