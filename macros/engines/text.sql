{# A value of any type as text that is the same on every engine, or NULL where it is missing.
   Labels and draws rest on it, so it must never change. A whole number has no fraction whatever its
   type (7, 7.0 and 7.00 are all `7`); other floats take their shortest form (`0.1`, `1e-05`, `inf`);
   a timestamp with a time zone is written in UTC. #}
{% macro _as_text(sql) %}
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

{# PostgreSQL casts constants while it plans, even in a branch that is never taken, so the cast
   from text has a guard of its own. #}
{% macro postgres___as_text(sql) -%}
    {%- set number -%}
        coalesce((case when pg_typeof({{ sql }}) = 'float8'::regtype then {{ sql }}::text end)::float8, (case when pg_typeof({{ sql }}) = 'float4'::regtype then {{ sql }}::text end)::float4)
    {%- endset -%}
    (case when pg_typeof({{ sql }}) in ('float8'::regtype, 'float4'::regtype) then
            case when {{ sql }}::text ~ 'e\+|^-0$' and abs({{ number }}) < 9e18 and {{ number }} = floor({{ number }}) then {{ number }}::bigint::text
                when {{ sql }}::text ~ 'e\+' and abs({{ number }}) < 9e18 then trim_scale((case when pg_typeof({{ sql }}) is not null then {{ sql }}::text end)::numeric)::text
                else nullif(replace({{ sql }}::text, 'Infinity', 'inf'), 'NaN') end
        when pg_typeof({{ sql }}) = 'numeric'::regtype then nullif(regexp_replace({{ sql }}::text, '(\.\d*[1-9])0+$|\.0+$', '\1'), 'NaN')
        when pg_typeof({{ sql }}) = 'timestamptz'::regtype then ((case when pg_typeof({{ sql }}) = 'timestamptz'::regtype then {{ sql }}::text end)::timestamptz at time zone 'UTC')::text
        else {{ sql }}::text end collate "C")
{%- endmacro %}

{# Spark refuses a cast between unrelated types even in a branch that is never taken, so numbers
   pass through text and timestamps through JSON. #}
{% macro spark___as_text(sql) -%}
    {%- set text = 'cast(' ~ sql ~ ' as string)' -%}
    {%- set number = "if(typeof(" ~ sql ~ ") = 'float', try_cast(" ~ text ~ " as float), try_cast(" ~ text ~ " as double))" -%}
    {%- set zeros = "'([.][0-9]*[1-9])0+$|[.]0+$', '$1'" -%}
    case when typeof({{ sql }}) in ('double', 'float') then
            case when abs({{ number }}) < 9e18 and {{ number }} % 1 = 0 then cast(cast({{ number }} as bigint) as string)
                when abs(try_cast({{ text }} as double)) between 1e-4 and 9e18 then regexp_replace(cast(cast({{ text }} as decimal(38, 21)) as string), {{ zeros }})
                else nullif(regexp_replace(regexp_replace(regexp_replace(replace({{ text }}, 'Infinity', 'inf'), '([.]0)?E', 'e'), 'e([0-9])', 'e+$1'), 'e-([0-9])$', 'e-0$1'), 'NaN') end
        when typeof({{ sql }}) like 'decimal%' then regexp_replace({{ text }}, {{ zeros }})
        when typeof({{ sql }}) = 'timestamp' then nullif(regexp_replace(btrim(to_json(array({{ sql }}), map('timeZone', 'UTC', 'timestampFormat', 'yyyy-MM-dd HH:mm:ss.SSSSSS')), '["]'), {{ zeros }}), 'null')
        else {{ text }} end
{%- endmacro %}


{# Text that sorts by its bytes, not by the database's locale. #}
{% macro _sorted_text(sql) %}
    {% do return(adapter.dispatch('_sorted_text', 'assay')(sql)) %}
{% endmacro %}

{% macro default___sorted_text(sql) %}{% do return(sql) %}{% endmacro %}
{% macro postgres___sorted_text(sql) %}{% do return('(' ~ sql ~ ' collate "C")') %}{% endmacro %}
