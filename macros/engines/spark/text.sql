{# Spark refuses a cast between unrelated types even in a branch that is never taken, so numbers pass through text and
   timestamps through JSON. Text passes through its bytes, which drops its collation. #}
{% macro spark___as_text(sql, kind, type) %}
    {% set text = 'cast(' ~ sql ~ ' as string)' %}
    {% if kind == 'text' %}
        {% set bytes = 'cast(cast(' ~ sql ~ ' as binary) as string)' if 'collate' in type else text %}
        {% do return('rtrim(' ~ bytes ~ ')' if type.startswith('char') else bytes) %}
    {% endif %}
    {% set is_single = 'typeof(' ~ sql ~ ") = 'float'" %}
    {% set number = assay._double(sql) if kind else 'if(' ~ is_single ~ ', try_cast(' ~ text ~ ' as float), try_cast(' ~ text ~ ' as double))' %}
    {% set decimal -%}
        {#- With ANSI mode off, a decimal under 1e-6 is written with an exponent. -#}
        if({{ text }} not like '%E-%', {{ text }},
            if({{ text }} like '-%', '-0.', '0.')
            || repeat('0', cast(substring_index({{ text }}, 'E-', -1) as int) - 1)
            || translate(substring_index({{ text }}, 'E', 1), '-.', ''))
    {%- endset %}
    {% set instant -%}
        btrim(to_json(array({{ sql }}), map('timeZone', 'UTC', 'timestampFormat', 'yyyy-MM-dd HH:mm:ss.SSSSSS')),
            '["]')
    {%- endset %}
    {% do return(assay._by_kind(sql, kind, {
        'float': assay._java_float_text(number, text, is_single, 'format_string'),
        'decimal': assay._without_last_zeros(decimal, '$1'),
        'timestamptz': 'nullif(' ~ assay._without_last_zeros(instant, '$1') ~ ", 'null')",
    }, text)) %}
{% endmacro %}
