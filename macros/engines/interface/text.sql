{# A value of any type as text that is the same on every engine, or NULL where it is missing.
   Labels and draws rest on it, so it must never change. A whole number has no fraction whatever its
   type (7, 7.0 and 7.00 are all `7`); other floats take their shortest form (`0.1`, `1e-05`, `inf`);
   a timestamp with a time zone is written in UTC. `column_type`, an entry of _column_types, shortens the SQL. #}
{% macro _as_text(sql, column_type=none) %}
    {% if column_type and column_type.kind in ['integer', 'text', 'boolean', 'date'] %}
        {% do return(assay._sorted_text(assay._text(sql))) %}
    {% endif %}
    {% do return(adapter.dispatch('_as_text', 'assay')(sql)) %}
{% endmacro %}

{% macro default___as_text(sql) -%}
    {%- set number = 'try_cast(' ~ sql ~ ' as double)' -%}
    case when typeof({{ sql }}) in ('DOUBLE', 'FLOAT') then
            case when {{ number }} % 1 = 0 and abs({{ number }}) < 9e18 then {{ number }}::bigint::text when not isnan({{ number }}) then {{ sql }}::text end
        when typeof({{ sql }}) like 'DECIMAL%' then regexp_replace(regexp_replace({{ sql }}::text, '^(-?)\.', '\10.'), '(\.\d*[1-9])0+$|\.0+$', '\1')
        when typeof({{ sql }}) = 'TIMESTAMP WITH TIME ZONE' then make_timestamp(epoch_us(try_cast({{ sql }} as timestamptz)))::text
        when typeof({{ sql }}) = 'TIMESTAMPTZ_NS' then make_timestamp_ns(epoch_ns(try_cast({{ sql }} as timestamptz_ns)))::text
        else {{ sql }}::text end
{%- endmacro %}


{# Text that sorts by its bytes, not by the database's locale. #}
{% macro _sorted_text(sql) %}
    {% do return(adapter.dispatch('_sorted_text', 'assay')(sql)) %}
{% endmacro %}

{% macro default___sorted_text(sql) %}{% do return(sql) %}{% endmacro %}
