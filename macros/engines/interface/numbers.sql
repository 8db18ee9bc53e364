{# A value as a double. What is not a number is NULL, except on PostgreSQL, which raises. #}
{% macro _as_number(sql) %}
    {% do return(adapter.dispatch('_as_number', 'assay')(sql)) %}
{% endmacro %}

{% macro default___as_number(sql) %}{% do return('try_cast(' ~ sql ~ ' as double)') %}{% endmacro %}


{# Text as a double, or NULL where it does not spell a number. #}
{% macro _spelled_number(sql) %}
    {% do return(adapter.dispatch('_spelled_number', 'assay')(sql)) %}
{% endmacro %}

{% macro default___spelled_number(sql) %}{% do return(assay._as_number(sql)) %}{% endmacro %}


{# The integer 1 for true or 1, 0 for false or 0, and NULL for anything else, from a value of any type. #}
{% macro _as_bit(sql) %}
    {% do return(adapter.dispatch('_as_bit', 'assay')(sql)) %}
{% endmacro %}

{% macro default___as_bit(sql) -%}
    {%- set text = assay._text(sql) -%}
    case when {{ text }} in ('true', '1') then 1 when {{ text }} in ('false', '0') then 0
        else case regexp_replace(lower({{ text }}), '[.]0+$', '')
            when '1' then 1 when 'true' then 1 when '0' then 0 when '-0' then 0 when 'false' then 0 end end
{%- endmacro %}


{# A double to a small whole power. PostgreSQL raises an error where the others underflow to 0. #}
{% macro _power(sql, exponent) %}
    {% do return(adapter.dispatch('_power', 'assay')(sql, exponent)) %}
{% endmacro %}

{% macro default___power(sql, exponent) %}
    {% do return('(' ~ (['(' ~ sql ~ ')'] * exponent) | join(' * ') ~ ')') %}
{% endmacro %}


{# Equality under which NULL matches NULL, in a form that the engine joins by hashing. #}
{% macro _equal_or_null(left, right) %}
    {% do return(adapter.dispatch('_equal_or_null', 'assay')(left, right)) %}
{% endmacro %}

{% macro default___equal_or_null(left, right) %}{% do return(left ~ ' is not distinct from ' ~ right) %}{% endmacro %}
