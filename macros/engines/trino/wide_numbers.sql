{# Trino rounds the quotient of two decimals to the nearest, so the remainder is taken off first. #}
{% macro trino___wide_division(dividend, divisor) -%}
    (({{ dividend }}
        - {{ dividend }} % ({{ divisor }})) / ({{ divisor }}))
{%- endmacro %}
