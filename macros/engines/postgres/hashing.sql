{% macro postgres___xor(left, right) %}{% do return('((' ~ left ~ ') # (' ~ right ~ '))') %}{% endmacro %}


{% macro postgres___bit_and(left, right) %}{% do return('(' ~ left ~ ' & ' ~ right ~ ')') %}{% endmacro %}


{% macro postgres___shift_right(sql, bits) %}{% do return('(' ~ sql ~ ' >> ' ~ bits ~ ')') %}{% endmacro %}


{% macro postgres___md5_number(text) %}{% do return("('x' || " ~ assay._md5_number_in_hex(text) ~ ')::bit(60)::bigint') %}{% endmacro %}


{% macro postgres___spelled_bigint(text) -%}
    (case when (case when {{ text }} ~ '^(0|-?[1-9][0-9]{0,18})$' then {{ text }} end)::numeric
        between -9223372036854775808 and 9223372036854775807 then {{ text }} end)::bigint
{%- endmacro %}


{# PostgreSQL casts a constant while it plans, even in a branch that is never taken. The test keeps it from being one. #}
{% macro postgres___integer_as_bigint(sql) -%}
    (case when pg_typeof({{ sql }}) is not null then {{ sql }}::text end)::bigint
{%- endmacro %}
