{# A value to compare with a column. A 32-bit 0.1 is above the 64-bit 0.1, so for such a column the
   value is rounded as the column's own were. #}
{% macro _value_for(column, value) %}
    {% set literal = assay._literal(value) %}
    {% if value is not float or not 1e-37 < value | abs < 1e38 or (value | abs < 65536 and value * 256 % 1 == 0) %}
        {% do return(literal) %}
    {% endif %}
    {% do return('case when ' ~ adapter.dispatch('_is_single_precision', 'assay')(column)
        ~ ' then cast(' ~ literal ~ ' as real) else ' ~ literal ~ ' end') %}
{% endmacro %}


{% macro default___is_single_precision(sql) %}{% do return(assay._not_implemented('_is_single_precision')) %}{% endmacro %}


{# Whether a value that is not missing is one of `values`, which are all of one sort. #}
{% macro _is_among(sql, values) %}
    {% do return(adapter.dispatch('_is_among', 'assay')(sql, values)) %}
{% endmacro %}


{% macro default___is_among(sql, values) %}
    {% set literals = [] %}
    {% for value in values %}
        {% do literals.append(assay._value_for(sql, value)) %}
    {% endfor %}
    {% do return('(' ~ sql ~ ' in (' ~ literals | join(', ') ~ '))') %}
{% endmacro %}


{# A regex for the string literals of a user's SQL. #}
{% macro _string_token_pattern() %}
    {% do return(adapter.dispatch('_string_token_pattern', 'assay')()) %}
{% endmacro %}


{% macro default___string_token_pattern() %}'[^']*'{% endmacro %}
