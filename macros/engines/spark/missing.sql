{% macro spark___is_nan(sql, kind) %}
    {% do return(none if kind == 'decimal' else 'isnan(' ~ sql ~ ')' if kind
        else '(' ~ assay._is_of_kind(sql, 'float') ~ ' and cast(' ~ sql ~ " as string) = 'NaN')") %}
{% endmacro %}
