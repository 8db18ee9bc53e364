{% macro trino___is_nan(sql, kind) %}
    {% do return(none if kind == 'decimal' else 'is_nan(' ~ sql ~ ')' if kind
        else '(' ~ assay._is_of_kind(sql, 'float') ~ ' and ' ~ sql ~ ' <> ' ~ sql ~ ')') %}
{% endmacro %}
