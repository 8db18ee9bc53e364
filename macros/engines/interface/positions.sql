{# A number, a date or a timestamp as a double that keeps its order, or NULL where it is missing. `column_type` is an
   entry of _column_types, or none. #}
{% macro _position(sql, column_type=none) %}
    {% set kind, since_1970 = assay._known_kind(column_type), adapter.dispatch('_time_since_1970', 'assay') %}
    {% if kind in ['date', 'timestamp', 'timestamptz'] %}
        {% do return(assay._double(since_1970(sql, kind))) %}
    {% elif kind %}
        {% do return(assay._unless_nan(assay._double(sql), assay._double(sql), {'kind': 'float', 'type': 'double'}) if kind == 'text'
            else assay._unless_nan(sql, assay._double(sql), column_type)) %}
    {% endif %}
    {% set position -%}
        case when {{ adapter.dispatch('_is_dated', 'assay')(sql) }}
        then {{ assay._double(since_1970(assay._as_text(sql), 'text')) }}
        when not {{ assay._is_missing(sql) }}
        then {{ adapter.dispatch('_any_as_double', 'assay')(sql) }} end
    {%- endset %}
    {% do return(position) %}
{% endmacro %}


{# Whether a value's type is a date or a timestamp. #}
{% macro default___is_dated(sql) %}{% do return('lower(substr(typeof(' ~ sql ~ "), 1, 5)) in ('date', 'times')") %}{% endmacro %}


{# A date, a timestamp or the text of one as a number, in any unit. #}
{% macro default___time_since_1970(sql, kind) %}{% do return(assay._not_implemented('_time_since_1970')) %}{% endmacro %}


{# A number as a double, by SQL that is valid for a value of any type. #}
{% macro default___any_as_double(sql) %}{% do return(assay._double(assay._text(sql))) %}{% endmacro %}
