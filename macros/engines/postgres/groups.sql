{% macro postgres___unless_empty(small) %}{% do return(' where exists (select 1 from ' ~ small ~ ')') %}{% endmacro %}
