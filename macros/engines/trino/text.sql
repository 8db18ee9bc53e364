{# Trino refuses a cast between unrelated types even in a branch that is never taken, so a value whose type is not known
   passes through text. Only char(n) is of the kind `text` then, and times of day are of the kind `timestamp`. #}
{% macro trino___as_text(sql, kind, type) %}
    {% set text = 'json_format(cast(' ~ sql ~ ' as json))' if kind in ['list', 'struct'] else 'cast(' ~ sql ~ ' as varchar)' %}
    {% set is_single = 'typeof(' ~ sql ~ ") = 'real'" %}
    {% set number = assay._double(sql) if kind else 'if(' ~ is_single ~ ', try_cast(' ~ text ~ ' as real), try_cast(' ~ text ~ ' as double))' %}
    {% set instant = 'cast(' ~ (sql if kind else 'cast(' ~ text ~ ' as timestamp(12) with time zone)') ~ " at time zone 'UTC' as varchar)" %}
    {% do return(assay._by_kind(sql, 'timestamp' if kind == 'time' else kind, {
        'float': assay._java_float_text(number, "format('%s', " ~ sql ~ ')' if kind else text, is_single, 'format'),
        'decimal': assay._without_last_zeros(text, '$1'),
        'text': text if kind and not type.startswith('char') else 'rtrim(' ~ text ~ ", ' ')",
        'timestamptz': assay._without_last_zeros('replace(' ~ instant ~ ", ' UTC')", '$1'),
        'timestamp': assay._without_last_zeros(text, '$1'),
    }, text)) %}
{% endmacro %}
