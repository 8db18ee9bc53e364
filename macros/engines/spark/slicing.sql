{% macro spark___sorted_array(sql, condition) -%}
    array_sort(collect_list({{ sql }}) filter (where {{ condition }}))
{%- endmacro %}


{# Spark reads backslash escapes in a literal, and substitutes ${...} before it parses. #}
{% macro spark___spelled_literal(sql) -%}
    chr(39) || replace(replace(replace({{ sql }}, chr(92), chr(92) || 'u005C'), chr(39), chr(92) || 'u0027'), chr(36), chr(92) || 'u0024') || chr(39)
{%- endmacro %}
