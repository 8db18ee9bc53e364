{% macro postgres___computed_once() %}{% do return(' offset 0') %}{% endmacro %}


{% macro postgres___before_join(value, matches) %}{% do return(' where (' ~ value ~ ' in (' ~ matches ~ ')) is true') %}{% endmacro %}
