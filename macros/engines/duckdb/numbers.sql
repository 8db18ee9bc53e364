{% macro duckdb___as_bit(sql) -%}
    case typeof({{ sql }}) when 'BOOLEAN' then try_cast({{ sql }} as integer)
        when 'VARCHAR' then {{ assay.default___as_bit(sql) }}
        else case when try_cast({{ sql }} as double) in (0, 1) then try_cast({{ sql }} as integer) end end
{%- endmacro %}


{% macro duckdb___as_number(sql) %}{% do return('try_cast(' ~ sql ~ ' as double)') %}{% endmacro %}
