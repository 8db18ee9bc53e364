{% macro trino___as_number(sql) %}{% do return('try_cast(' ~ sql ~ ' as double)') %}{% endmacro %}


{# Java would also read `1d` and `0x1p3` as numbers, and not `inf`. #}
{% macro trino___spelled_number(sql) -%}
    try_cast(replace(regexp_extract({{ sql }}, '^[-+]?([0-9]+([.][0-9]+)?(e[-+]?[0-9]+)?|inf)\z'), 'inf', 'Infinity') as double)
{%- endmacro %}


{# Trino would join on `is not distinct from` by comparing every pair of rows. #}
{% macro trino___equal_or_null(left, right) -%}
    filter(array[{{ left }}], assay_item -> assay_item is not null)
        = filter(array[{{ right }}], assay_item -> assay_item is not null)
{%- endmacro %}
