{% macro postgres___joined_text(value, separator, rank) -%}
    string_agg({{ value }}, {{ separator }} order by {{ rank }})
{%- endmacro %}
