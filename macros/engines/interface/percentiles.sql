{# An aggregate: for each fraction, the least double with that share of the values at or below it, as an array. #}
{% macro _percentiles(sql, fractions) %}
    {% set literals = [] %}
    {% for fraction in fractions %}{% do literals.append(assay._literal(fraction)) %}{% endfor %}
    {% do return(adapter.dispatch('_percentiles', 'assay')(sql, literals | batch(2) | map('join', ', ') | join(',\n        ') ~ '\n        ')) %}
{% endmacro %}

{% macro default___percentiles(sql, fractions) %}percentile_disc(array[{{ fractions }}]) within group (order by {{ sql }}){% endmacro %}


{# One item of that array, counted from 1. #}
{% macro _percentile(array, number) %}
    {% do return(adapter.dispatch('_percentile', 'assay')(array, number)) %}
{% endmacro %}

{% macro default___percentile(array, number) %}{% do return(array ~ '[' ~ number ~ ']') %}{% endmacro %}
