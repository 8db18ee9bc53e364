{# Dates pass through JSON, which ignores DateStyle. coalesce() gives a bare literal the type that to_json() needs. #}
{% macro postgres___as_text(sql, kind, type) %}
    {% set text = sql ~ '::text' %}
    {% set iso = 'to_json(' ~ (sql if kind else 'coalesce(' ~ sql ~ ', null)') ~ ") #>> '{}'" %}
    {% set instant = (sql if kind else '(' ~ iso ~ ')::timestamptz') ~ " at time zone 'UTC'" %}
    {% do return('(' ~ assay._by_kind(sql, kind, {
        'float': assay._postgres_under('extra_float_digits', '::integer > 0', 1, sql, assay._postgres_float_text(sql, kind)),
        'decimal': 'nullif(' ~ assay._without_last_zeros(text, '\\1') ~ ", 'NaN')",
        'date': '(' ~ iso ~ ')',
        'timestamp': 'replace(' ~ iso ~ ", 'T', ' ')",
        'timestamptz': 'replace(to_json(' ~ assay._on_own_lines(instant) ~ ") #>> '{}', 'T', ' ')",
        'interval': assay._postgres_under('IntervalStyle', " = 'postgres'", 'postgres', sql, text),
    }, text) ~ ' collate "C")') %}
{% endmacro %}


{# Most types cannot be cast to a float, so a value whose type is not known passes through text. PostgreSQL casts a
   constant while it plans, even in a branch that is never taken; the test of pg_typeof() keeps it from being one. #}
{% macro _postgres_float_text(sql, kind) -%}
    {%- set text = sql ~ '::text' -%}
    {%- set late = text if kind else '(case when pg_typeof(' ~ sql ~ ') is not null then ' ~ text ~ ' end)' -%}
    {%- set number -%}
        case when {{ assay._is_of_kind(sql, 'single') }}
                    then {{ late }}::float4
                    else {{ late }}::float8 end
    {%- endset -%}
    {%- set number = sql if kind else number -%}
    case when {{ text }} !~ 'e[+]|^-0$'
                then nullif(replace({{ text }}, 'Infinity', 'inf'), 'NaN')
            when abs({{ late }}::float8) > 1e40 then {{ text }}
            when {{ late }}::numeric % 1 <> 0
                then trim_scale({{ late }}::numeric)::text
            when abs({{ number }}) < 9e18
                then ({{ number }})::bigint::text
            {#- Where a shorter text lies halfway between two doubles, as 1e23 does, PostgreSQL writes a longer one. #}
            {%- for digits in [14, 15] %}
            {%- set rounded = 'to_char(' ~ late ~ "::float8, '9." ~ '9' * digits ~ "EEEE')" %}
            when {{ rounded }}::float8
                = {{ late }}::float8
                then regexp_replace(trim(
                    {{ rounded }}),
                    '[.]?0*e', 'e')
            {%- endfor %}
            else {{ text }} end
{%- endmacro %}


{% macro postgres___sorted_text(sql) %}{% do return('(' ~ sql ~ ' collate "C")') %}{% endmacro %}
