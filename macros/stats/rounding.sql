{# `value`, or `target` where the two differ by no more than the rounding of a sum. Such rounding
   changes with the order of the rows, so it must not settle a tie or a threshold. #}
{% macro _snapped(value, target) -%}
    case when abs({{ value }} - {{ target }}) * 1e13 <= abs({{ target }}) then {{ target }} else {{ value }} end
{%- endmacro %}
