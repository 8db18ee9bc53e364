{% macro postgres___xor(left, right) %}{% do return('((' ~ left ~ ') # (' ~ right ~ '))') %}{% endmacro %}


{% macro postgres___bit_and(left, right) %}{% do return('(' ~ left ~ ' & ' ~ right ~ ')') %}{% endmacro %}


{% macro postgres___shift_right(sql, bits) %}{% do return('(' ~ sql ~ ' >> ' ~ bits ~ ')') %}{% endmacro %}


{% macro postgres___md5_number(text) %}{% do return("('x' || " ~ assay._md5_number_in_hex(text) ~ ')::bit(60)::bigint') %}{% endmacro %}


{# A number that does not fit, and NULL too, is moved to just outside a bigint's range, and then dropped. #}
{% macro postgres___spelled_bigint(text) -%}
    nullif(nullif(least(greatest(substring({{ text }} from '^(?:0|-?[1-9][0-9]{0,18})$')::numeric,
        -9223372036854775809), 9223372036854775808), -9223372036854775809), 9223372036854775808)::bigint
{%- endmacro %}


{# PostgreSQL casts a constant while it plans, even in a branch that is never taken. The test keeps it from being one. #}
{% macro postgres___integer_as_bigint(sql) -%}
    (case when pg_typeof({{ sql }}) is not null then {{ sql }}::text end)::bigint
{%- endmacro %}
