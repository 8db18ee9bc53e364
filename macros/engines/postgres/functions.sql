{% macro postgres___function_patterns() %}
    {% do return({
        'aggregate': 'jsonb?(_object)?_agg|range(_intersect)?_agg|xmlagg',
        'rows': 'generate_(series|subscripts)|regexp_matches|(regexp_split|string)_to_table|jsonb?_(array_elements|each)(_text)?'
            ~ '|jsonb?_(object_keys|populate_recordset|to_recordset)|jsonb_path_query(_tz)?|each|skeys|svals',
        'volatile': 'random_normal|clock_timestamp|timeofday|lastval|array_(sample|shuffle)|uuid_generate_v(1|1mc|4)|gen_random_bytes',
    }) %}
{% endmacro %}
