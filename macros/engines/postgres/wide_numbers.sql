{% macro postgres___wide_division(dividend, divisor) %}{% do return('div(' ~ dividend ~ ', ' ~ divisor ~ ')') %}{% endmacro %}
