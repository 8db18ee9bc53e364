{% macro duckdb___xor(left, right) %}{% do return('xor(' ~ left ~ ', ' ~ right ~ ')') %}{% endmacro %}


{% macro duckdb___bit_and(left, right) %}{% do return('(' ~ left ~ ' & ' ~ right ~ ')') %}{% endmacro %}


{% macro duckdb___shift_right(sql, bits) %}{% do return('(' ~ sql ~ ' >> ' ~ bits ~ ')') %}{% endmacro %}


{# Parsing hex would cost nearly as much as the digest. #}
{% macro duckdb___md5_number(text) %}{% do return('cast(md5_number(' ~ text ~ ') >> 68 as bigint)') %}{% endmacro %}


{# Digits sort before `:`, which spares most text the regex. #}
{% macro duckdb___spelled_bigint(text) -%}
    try_cast(case when {{ text }} < ':'
        and regexp_full_match({{ text }}, '0|-?[1-9][0-9]*')
        then {{ text }} end as bigint)
{%- endmacro %}


{% macro duckdb___integer_as_bigint(sql) %}{% do return('try_cast(' ~ sql ~ ' as bigint)') %}{% endmacro %}
