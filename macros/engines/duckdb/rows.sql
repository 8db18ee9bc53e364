{# An aggregate that holds some columns of a group's rows, and a select list's item that gives those rows back.
   They serve a plan that only the Python functions use. #}
{% macro _gathered(columns) %}{% do return('list(struct_pack(' ~ columns | join(', ') ~ '))') %}{% endmacro %}
{% macro _scattered(gathered) %}{% do return('unnest(' ~ gathered ~ ', max_depth := 2)') %}{% endmacro %}
