{# Comparisons and orders that are the same on every engine, for values of any type. #}

{# `result`, or NULL where `sql` is NaN. #}
{% macro _unless_nan(sql, result) %}
    {% do return('(case when not ' ~ adapter.dispatch('_is_nan', 'assay')(sql) ~ ' then ' ~ result ~ ' end)') %}
{% endmacro %}


{# `left operator right`, with text compared by its bytes. #}
{% macro _compare(left, operator, right) %}
    {% do return(adapter.dispatch('_compare', 'assay')(left, operator, right)) %}
{% endmacro %}

{% macro default___compare(left, operator, right) -%}
    {{ left }} {{ operator }} {{ right }}
{%- endmacro %}

{# A collation is refused on any type but text, so text has a branch of its own. #}
{% macro postgres___compare(left, operator, right) -%}
    case when {{ assay._postgres_is_text(left) }} then {{ left }}::text collate "C" {{ operator }} {{ right }}::text else {{ left }} {{ operator }} {{ right }} end
{%- endmacro %}

{% macro _postgres_is_text(sql) -%}
    pg_typeof({{ sql }}) in ('text'::regtype, 'varchar'::regtype, 'bpchar'::regtype)
{%- endmacro %}


{# What follows `order by`: text by its bytes, and missing values last in either direction. #}
{% macro _sort_term(sql, descending) %}
    {% do return(adapter.dispatch('_sort_term', 'assay')(sql, (' desc' if descending else '') ~ ' nulls last')) %}
{% endmacro %}

{% macro default___sort_term(sql, direction) -%}
    {{ assay._unless_nan(sql, sql) }}{{ direction }}
{%- endmacro %}

{% macro postgres___sort_term(sql, direction) -%}
    case when {{ assay._postgres_is_text(sql) }} then {{ sql }}::text end collate "C"{{ direction }}, {{ assay.default___sort_term(sql, direction) }}
{%- endmacro %}


{# The whole row of a relation as JSON, which is nearly the same text on every engine. #}
{% macro _row_as_json(alias) %}
    {% do return(adapter.dispatch('_row_as_json', 'assay')(alias)) %}
{% endmacro %}

{% macro default___row_as_json(alias) %}to_json({{ alias }})::text{% endmacro %}
{% macro postgres___row_as_json(alias) %}row_to_json({{ alias }})::text collate "C"{% endmacro %}
{% macro spark___row_as_json(alias) %}to_json(struct({{ alias }}.*), map('ignoreNullFields', 'false')){% endmacro %}


{# A value to compare with a column. A 32-bit 0.1 is above the 64-bit 0.1, so for such a column the
   value is rounded as the column's own were. #}
{% macro _value_for(column, value) %}
    {% set literal = assay._literal(value) %}
    {% if value is not float or not 1e-37 < value | abs < 1e38 or (value | abs < 65536 and value * 256 % 1 == 0) %}
        {% do return(literal) %}
    {% endif %}
    {% do return('case when ' ~ adapter.dispatch('_is_single_precision', 'assay')(column)
        ~ ' then cast(' ~ literal ~ ' as real) else ' ~ literal ~ ' end') %}
{% endmacro %}

{% macro default___is_single_precision(sql) %}typeof({{ sql }}) = 'FLOAT'{% endmacro %}
{% macro postgres___is_single_precision(sql) %}pg_typeof({{ sql }}) = 'float4'::regtype{% endmacro %}
{% macro spark___is_single_precision(sql) %}typeof({{ sql }}) = 'float'{% endmacro %}


{# Whether a value that is not missing is one of `values`, which are all of one sort. #}
{% macro _is_among(sql, values) %}
    {% do return(adapter.dispatch('_is_among', 'assay')(sql, values)) %}
{% endmacro %}

{% macro default___is_among(sql, values) %}
    {% set literals = [] %}
    {% for value in values %}
        {% do literals.append(assay._value_for(sql, value)) %}
    {% endfor %}
    {% do return('(' ~ sql ~ ' in (' ~ literals | join(', ') ~ '))') %}
{% endmacro %}

{# DuckDB runs regexp_extract once per dictionary entry, but `in` on every row, and as a join. #}
{% macro duckdb___is_among(sql, values) %}
    {% set plain = assay.default___is_among(sql, values) %}
    {% if values[0] is not string or '' in values or values | join | length > 2000 %}
        {% do return(plain) %}
    {% endif %}
    {% set escaped = [] %}
    {% for value in values %}
        {% do escaped.append(modules.re.escape(value)) %}
    {% endfor %}
    {% do return('case when typeof(' ~ sql ~ ") = 'VARCHAR' then regexp_extract(" ~ sql ~ '::text, '
        ~ assay._literal('^(?:' ~ escaped | join('|') ~ ')$') ~ ") <> '' else " ~ plain ~ ' end') %}
{% endmacro %}


{# A regex for the string literals of a user's SQL. #}
{% macro _string_token_pattern() %}
    {% do return(adapter.dispatch('_string_token_pattern', 'assay')()) %}
{% endmacro %}

{% macro default___string_token_pattern() %}[eE]'(?:[^'\\]|\\.|'')*'|'[^']*'|\$\w*\$.*?\$\w*\${% endmacro %}
{% macro spark___string_token_pattern() %}[rR]'[^']*'|[rR]"[^"]*"|'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"{% endmacro %}
