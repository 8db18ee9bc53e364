{# The collation of a bare NULL passes to a value that can have one, and is dropped for any other. citext ignores it,
   and is not one of the built-in types, which are numbered under 16384. #}
{% macro postgres___by_bytes(sql, type) -%}
    {%- if type -%}
    ({{ sql }}::text collate "C")
    {%- else -%}
    (case when case when pg_typeof({{ sql }})::oid < 16384 then true
        when pg_typeof(coalesce({{ sql }}, null))::text !~ 'citext$' then true
        else {{ assay._postgres_refusal(sql, "'" ~ assay._collation_fault() ~ "'") }} = 0 end
        then {{ sql }} else null collate "C" end)
    {%- endif -%}
{%- endmacro %}
