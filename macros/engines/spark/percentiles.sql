{% macro spark___fractions(items) %}{% do return('array(' ~ items ~ ')') %}{% endmacro %}


{% macro spark___percentile(array, number) %}{% do return(array ~ '[' ~ (number - 1) ~ ']') %}{% endmacro %}
