{% macro postgres___xor(left, right) %}{% do return('((' ~ left ~ ') # (' ~ right ~ '))') %}{% endmacro %}


{% macro postgres___md5_number(text) -%}
    ('x' || translate('opmnklijghefcda', 'abcdefghijklmnop', substr(md5({{ text }}), 17)))::bit(60)::bigint
{%- endmacro %}


{% macro postgres___value_number(sql, text) -%}
    coalesce((case when pg_typeof({{ sql }}) in ('int8'::regtype, 'int4'::regtype, 'int2'::regtype) then {{ sql }}::text
        when (case when {{ text }} ~ '^(0|-?[1-9][0-9]{0,18})$' then {{ text }} end)::numeric between -9223372036854775808 and 9223372036854775807
        then {{ text }} end)::bigint, {{ assay._md5_number(text) }})
{%- endmacro %}
