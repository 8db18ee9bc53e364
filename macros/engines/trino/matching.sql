{% macro trino___is_single_precision(sql) %}typeof({{ sql }}) = 'real'{% endmacro %}


{% macro trino___text_for_type(literal, type) %}{% do return('cast(' ~ literal ~ ' as ' ~ modules.re.sub('\\(\\d+\\)', '(9)', type) ~ ')') %}{% endmacro %}


{# A cast to json is allowed from most types, and one to an array only from an array. #}
{% macro trino___item_count_if_list(sql) -%}
    case when typeof({{ sql }}) like 'array%' then json_array_length(cast({{ sql }} as json)) end
{%- endmacro %}
