{# The exact product of two bigints, which may not fit in one. #}
{% macro _wide_product(left, right) %}
    {% set type = adapter.dispatch('_wide_type', 'assay')() %}
    {% do return('(cast(' ~ left ~ ' as ' ~ type ~ ') * cast(' ~ right ~ ' as ' ~ type ~ '))') %}
{% endmacro %}

{% macro default___wide_type() %}{% do return('decimal(19, 0)') %}{% endmacro %}


{# floor(value x numerator / denominator), exactly, for bigints that are not negative. #}
{% macro _scaled(value, numerator, denominator) %}
    {% do return(assay._bigint(adapter.dispatch('_wide_division', 'assay')(assay._wide_product(value, numerator), denominator))) %}
{% endmacro %}

{% macro default___wide_division(dividend, divisor) %}{% do return(assay._whole_division(dividend, divisor)) %}{% endmacro %}
