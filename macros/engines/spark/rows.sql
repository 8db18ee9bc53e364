{% macro spark___rows_of(items) %}{% do return('lateral explode(array(' ~ items ~ '))') %}{% endmacro %}


{% macro spark___each_of(items) %}{% do return('explode(array(' ~ items ~ '))') %}{% endmacro %}
