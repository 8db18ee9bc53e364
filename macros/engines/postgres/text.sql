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


{% macro postgres___sorted_text(sql) %}{% do return('(' ~ sql ~ ' collate "C")') %}{% endmacro %}
