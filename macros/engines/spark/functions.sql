{% macro spark___function_patterns() %}
    {% do return({
        'aggregate': 'collect_(list|set)|percentile(_approx)?|std|try_(avg|sum)|histogram_numeric',
        'rows': '(pos|variant_)?explode(_outer)?|inline(_outer)?|stack|json_tuple',
        'volatile': 'randn|randstr|uniform|shuffle|monotonically_increasing_id|spark_partition_id',
    }) %}
{% endmacro %}
