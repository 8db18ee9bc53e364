{# The collation of a bare NULL passes to a value that can have one, and is dropped for any other. citext ignores it. #}
{% macro postgres___by_bytes(sql, type) -%}
    {%- if type -%}
    ({{ sql }}::text collate "C")
    {%- else -%}
    (case when case when pg_typeof(coalesce({{ sql }}, null))::oid < 16384 then true when pg_typeof(coalesce({{ sql }}, null))::text !~ 'citext$' then true
        else ('{{ assay._collation_fault() }}' || left(now()::text, 0))::integer = 0 end
        then {{ sql }} else null collate "C" end)
    {%- endif -%}
{%- endmacro %}
