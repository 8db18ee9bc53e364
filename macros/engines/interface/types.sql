{# Casts to the three types that assay computes with. #}
{% macro _bigint(sql) %}
    {% do return('cast(' ~ sql ~ ' as bigint)') %}
{% endmacro %}

{% macro _double(sql) %}
    {% do return('cast(' ~ sql ~ ' as ' ~ adapter.dispatch('_double_type', 'assay')() ~ ')') %}
{% endmacro %}

{% macro default___double_type() %}{% do return('double precision') %}{% endmacro %}


{# The engine's own spelling of a value. For one that all engines share, see _as_text. #}
{% macro _text(sql) %}
    {% do return('cast(' ~ sql ~ ' as ' ~ adapter.dispatch('_text_type', 'assay')() ~ ')') %}
{% endmacro %}

{% macro default___text_type() %}{% do return('varchar') %}{% endmacro %}


{# The quotient of two non-negative bigints, rounded down. #}
{% macro _whole_division(dividend, divisor) %}
    {% do return('((' ~ dividend ~ ') ' ~ adapter.dispatch('_whole_division_operator', 'assay')() ~ ' (' ~ divisor ~ '))') %}
{% endmacro %}

{% macro default___whole_division_operator() %}{% do return('/') %}{% endmacro %}
