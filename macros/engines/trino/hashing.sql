{% macro trino___xor(left, right) %}{% do return('bitwise_xor(' ~ left ~ ', ' ~ right ~ ')') %}{% endmacro %}


{% macro trino___bit_and(left, right) %}{% do return('bitwise_and(' ~ left ~ ', ' ~ right ~ ')') %}{% endmacro %}


{% macro trino___shift_right(sql, bits) %}{% do return('bitwise_right_shift_arithmetic(' ~ sql ~ ', ' ~ bits ~ ')') %}{% endmacro %}


{% macro trino___md5(text) %}{% do return('lower(to_hex(md5(to_utf8(' ~ text ~ '))))') %}{% endmacro %}


{% macro trino___md5_number(text) %}{% do return('from_base(' ~ assay._md5_number_in_hex(text) ~ ', 16)') %}{% endmacro %}


{% macro trino___spelled_bigint(text) -%}
    try_cast(regexp_extract({{ text }}, '^(0|-?[1-9][0-9]*)\z') as bigint)
{%- endmacro %}
