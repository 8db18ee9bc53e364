{# True for NULL and for NaN, in a value of any type. Never NULL itself. #}
{% macro _is_missing(sql) %}
    {% do return('(' ~ sql ~ ' is null or ' ~ adapter.dispatch('_is_nan', 'assay')(sql) ~ ')') %}
{% endmacro %}

{% macro default___is_nan(sql) -%}
    (typeof({{ sql }}) in ('DOUBLE', 'FLOAT') and isnan(try_cast({{ sql }} as double)))
{%- endmacro %}
