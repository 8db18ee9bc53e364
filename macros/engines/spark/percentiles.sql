{% macro spark___percentiles(sql, fractions) %}percentile_disc(array({{ fractions }})) within group (order by {{ sql }}){% endmacro %}


{% macro spark___percentile(array, number) %}{% do return(array ~ '[' ~ (number - 1) ~ ']') %}{% endmacro %}
