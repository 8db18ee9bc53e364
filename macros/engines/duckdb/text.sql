{% macro duckdb___as_text(sql, kind, type) %}
    {% set text = sql ~ '::text' %}
    {% set number = sql if kind else 'try_cast(' ~ sql ~ ' as double)' %}
    {% set float -%}
        case when {{ number }} % 1 = 0 and abs({{ number }}) < 9e18
                then {{ number }}::bigint::text
            when not {{ assay._nan_test(number, {'kind': 'float'}) }} then {{ text }} end
    {%- endset %}
    {% set instant -%}
        case when typeof({{ sql }}) = 'TIMESTAMPTZ_NS' then make_timestamp_ns(epoch_ns(try_cast({{ sql }} as timestamptz_ns)))::text
            else make_timestamp(epoch_us(try_cast({{ sql }} as timestamptz)))::text end
    {%- endset %}
    {% set decimal = assay._without_last_zeros('regexp_replace(' ~ text ~ ", '^(-?)[.]', '\\10.')", '\\1') %}
    {% set spelled = assay._by_kind(sql, kind, {'float': float, 'decimal': decimal, 'timestamptz': instant}, text) %}
    {% do return('(' ~ spelled ~ ' collate "C")' if kind in [none, 'text'] else spelled) %}
{% endmacro %}
