{% macro trino___is_single_precision(sql) %}typeof({{ sql }}) = 'real'{% endmacro %}


{% macro trino___text_for_type(literal, type) %}{% do return('cast(' ~ literal ~ ' as ' ~ modules.re.sub('\\(\\d+\\)', '(9)', type) ~ ')') %}{% endmacro %}


{# Trino refuses to write a list as text even in a branch that is not taken, so a value of unknown type is never a list here. #}
{% macro trino___item_count_if_list(sql) %}cast(null as bigint){% endmacro %}
