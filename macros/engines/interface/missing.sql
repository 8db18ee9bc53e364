{# True for NULL and for NaN, in a value of any type. Never NULL itself. #}
{% macro _is_missing(sql, column_type=none) %}
    {% set is_nan = assay._nan_test(sql, column_type) %}
    {% do return('(' ~ sql ~ ' is null' ~ (' or ' ~ is_nan if is_nan else '') ~ ')') %}
{% endmacro %}


{# `result`, or NULL where `sql` is NaN. #}
{% macro _unless_nan(sql, result, column_type=none) %}
    {% set is_nan = assay._nan_test(sql, column_type) %}
    {% do return('(case when not ' ~ is_nan ~ ' then ' ~ assay._on_own_lines(result) ~ ' end)' if is_nan else '(' ~ result ~ ')') %}
{% endmacro %}


{# Whether a value is NaN, or none if its type has no NaN. #}
{% macro _nan_test(sql, column_type) %}
    {% set kind = assay._known_kind(column_type) %}
    {% do return(adapter.dispatch('_is_nan', 'assay')(sql, kind) if kind in [none, 'float', 'decimal'] else none) %}
{% endmacro %}

{% macro default___is_nan(sql, kind) %}{% do return(assay._not_implemented('_is_nan')) %}{% endmacro %}
