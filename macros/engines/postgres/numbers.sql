{% macro postgres___spelled_number(sql) -%}
    case when {{ sql }} ~ '^[-+]?([0-9]{1,40}([.][0-9]{1,40})?(e[-+]?[0-9]{1,2})?|inf)$' then {{ assay._double(sql) }} end
{%- endmacro %}


{% macro postgres___power(sql, exponent) -%}
    case when abs({{ sql }}) < 1e-{{ 270 // exponent }} then 0 else {{ assay.default___power(sql, exponent) }} end
{%- endmacro %}


{% macro postgres___equal_or_null(left, right) %}{% do return('array[' ~ left ~ '] = array[' ~ right ~ ']') %}{% endmacro %}
