{% macro duckdb___function_patterns() %}
    {% do return({
        'aggregate': 'list|product|entropy|mad|sem|histogram|geomean|geometric_mean|wavg|weighted_avg|favg|fsum|countif|count_star|group_concat'
            ~ '|arg_?(min|max)(_\\w+)?|(approx_|reservoir_)?quantile(_cont|_disc)?|json_group_\\w+',
        'rows': 'unlist|columns|generate_subscripts|regexp_split_to_table',
    }) %}
{% endmacro %}
