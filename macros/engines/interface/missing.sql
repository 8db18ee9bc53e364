{# True for NULL and for NaN, in a value of any type. Never NULL itself. `column_type`, an entry of _column_types, shortens the SQL. #}
{% macro _is_missing(sql, column_type=none) %}
    {% if column_type and column_type.kind not in ['float', 'decimal', 'other'] %}
        {% do return('(' ~ sql ~ ' is null)') %}
    {% endif %}
    {% do return('(' ~ sql ~ ' is null or ' ~ adapter.dispatch('_is_nan', 'assay')(sql) ~ ')') %}
{% endmacro %}

{% macro default___is_nan(sql) -%}
    (typeof({{ sql }}) in ('DOUBLE', 'FLOAT') and isnan(try_cast({{ sql }} as double)))
{%- endmacro %}
