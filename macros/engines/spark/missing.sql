{% macro spark___is_nan(sql) -%}
    (typeof({{ sql }}) in ('double', 'float') and cast({{ sql }} as string) = 'NaN')
{%- endmacro %}
