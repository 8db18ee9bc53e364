{% macro spark___rows_of(items) %}{% do return('lateral explode(array(' ~ items ~ '))') %}{% endmacro %}
