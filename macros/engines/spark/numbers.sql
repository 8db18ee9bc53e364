{% macro spark___as_number(sql) %}{% do return('try_cast(' ~ sql ~ ' as double)') %}{% endmacro %}
