{# A value as a double. What is not a number is NULL, unless the engine raises an error. #}
{% macro _as_number(sql) %}
    {% do return(adapter.dispatch('_as_number', 'assay')(sql)) %}
{% endmacro %}

{% macro default___as_number(sql) %}{% do return(assay._double(sql)) %}{% endmacro %}


{# Text as a double, or NULL where it does not spell a number. #}
{% macro _spelled_number(sql) %}
    {% do return(adapter.dispatch('_spelled_number', 'assay')(sql)) %}
{% endmacro %}

{% macro default___spelled_number(sql) %}{% do return(assay._as_number(sql)) %}{% endmacro %}


{# The integer 1 for true, yes or 1, 0 for false, no or 0, and NULL for anything else, from a value of any type.
   Engines write the numbers as 1.0, 1.0E0, -0E0 and 0E-18 too. #}
{% macro _as_bit(sql) %}
    {% do return(adapter.dispatch('_as_bit', 'assay')(sql)) %}
{% endmacro %}

{% macro default___as_bit(sql) -%}
    {%- set text = assay._text(sql) -%}
    case when {{ text }} in ('true', '1') then 1 when {{ text }} in ('false', '0') then 0
        when lower({{ text }}) in ('true', 't', 'yes', 'y') then 1 when lower({{ text }}) in ('false', 'f', 'no', 'n') then 0
        else case regexp_replace({{ text }}, '([.]0+)?(E0|E-[0-9]+)?$', '')
            when '1' then case when {{ text }} not like '%E-%' then 1 end when '0' then 0 when '-0' then 0 end end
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
