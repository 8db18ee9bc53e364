{% macro trino___function_patterns() %}
    {% do return({
        'aggregate': 'approx_(distinct|most_frequent)|(multi)?map_agg|map_union|histogram|geometric_mean|checksum|bitwise_(and|or)_agg',
        'volatile': 'shuffle',
    }) %}
{% endmacro %}
