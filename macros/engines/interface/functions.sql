{# What keeps a function from giving one stable value per row, as a list from: `aggregate`, `rows` (it gives several),
   `volatile`, and `ordered` (over a window, it depends on the order of the rows). #}
{% macro _sorts_of_function(name) %}
    {% set patterns = {
        'aggregate': 'count|count_if|sum|avg|mean|min|max|median|mode|every|any_value|arbitrary|first|last|(min|max)_by|corr|covar_(pop|samp)'
            ~ '|(stddev|var)(_pop|_samp)?|variance|kurtosis|skewness|regr_\\w+|bool_(and|or)|bit_(and|or|xor)|(array|string)_agg|listagg'
            ~ '|percentile_(cont|disc)|approx_(count_distinct|percentile)',
        'rows': 'unnest',
        'volatile': 'rand|random|uuid|uuidv[47]|gen_random_uuid|nextval|currval|setval|setseed|tablesample',
        'ordered': 'row_number|ntile|lag|lead|(first|last|nth|any)_value|first|last|arbitrary|fill|list|collect_list|(array|string)_agg|listagg',
    } %}
    {% set own = adapter.dispatch('_function_patterns', 'assay')() %}
    {% set sorts = [] %}
    {% for sort, pattern in patterns.items() if modules.re.fullmatch(pattern ~ '|' ~ own.get(sort, ''), name) %}
        {% do sorts.append(sort) %}
    {% endfor %}
    {% do return(sorts) %}
{% endmacro %}


{# An engine's further functions: for some of those sorts, a regex of their names. #}
{% macro default___function_patterns() %}{% do return({}) %}{% endmacro %}
