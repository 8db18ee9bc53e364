{# Trino adds nothing finer than a millisecond, so a smaller step is made in the value's text, and carried into its seconds. #}
{% macro trino___next_moment(sql, direction, places, type) -%}
    {%- if places <= 3 or type.startswith('interval') -%}
    {{ assay.default___next_moment(sql, direction, [places, 3] | min, type) }}
    {%- else -%}
    {%- set digits, steps = "'[.]([0-9]{" ~ places ~ "})'", 10 ** places -%}
    {%- set fraction = 'cast(regexp_extract(cast(assay_moment as varchar), ' ~ digits ~ ', 1) as bigint) + ' ~ (steps + direction) -%}
    {%- set moved -%}
        regexp_replace(cast(date_add('second', assay_steps / {{ steps }} - 1, assay_moment) as varchar),
            {{ digits }}, '.' || lpad(cast(assay_steps % {{ steps }} as varchar), {{ places }}, '0'))
    {%- endset -%}
    cast({{ assay._let('assay_moment', sql, '\n        ' ~ assay._let('assay_steps', fraction, '\n        ' ~ moved)) }} as {{ type }})
    {%- endif -%}
{%- endmacro %}
