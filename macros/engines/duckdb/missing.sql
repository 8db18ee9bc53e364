{# The planner trusts a Parquet file's statistics, which leave out NaN, unless a setting tells it not to. A view that dbt
   makes may be read without that setting, so there nextafter() hides the statistics. #}
{% macro duckdb___is_nan(sql, kind) %}
    {% set number = sql if kind else 'try_cast(' ~ sql ~ ' as double)' %}
    {% set test = 'isnan(' ~ ('nextafter(' ~ number ~ ', 0)' if execute is defined else number) ~ ')' %}
    {% do return(none if kind == 'decimal' else test if kind else '(' ~ assay._is_of_kind(sql, 'float') ~ ' and ' ~ test ~ ')') %}
{% endmacro %}
