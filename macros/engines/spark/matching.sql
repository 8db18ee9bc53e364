{% macro spark___is_single_precision(sql) %}typeof({{ sql }}) = 'float'{% endmacro %}


{# With ANSI mode off, a NULL list has -1 items. #}
{% macro spark___item_count(sql) %}nullif(cardinality({{ sql }}), -1){% endmacro %}

{% macro spark___item_count_if_list(sql) -%}
    case when typeof({{ sql }}) like 'array%' then json_array_length(get_json_object(to_json(array({{ sql }})), '$[0]')) end
{%- endmacro %}


{% macro spark___string_token_pattern() %}[rR]'[^']*'|[rR]"[^"]*"|'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"{% endmacro %}
