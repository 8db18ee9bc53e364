{% test no_leakage(model, key=none, column_name='split', to=none) %}
    {{ assay._leaks(model, key, assay._tested_column(column_name), to) }}
{% endtest %}


{# The values of `key` that stand in more than one part, or both in this table and in `to`. #}
{% macro _leaks(source, key, part, to) %}
{%- set key = assay._columns(key, 'no_leakage', 'key', least=1, most=32) -%}
{%- set ids = assay._key_columns(key) -%}
with
-- Each key as text, with the side that it is on.
assay_keys as (
    {%- for relation in ([source] if to is none else [source, to]) %}
    {%- set types = assay._column_types(relation) %}
    {{- '\n    union all' if not loop.first }}
    select {% for name in key %}{{ assay._key_text([name], none, types) }} as assay_id_{{ loop.index }},
        {% endfor %}{{ assay._key_text([assay._name(part, 'no_leakage', 'column_name')], none, types) if to is none
            else "'model'" if loop.first else "'to'" }} as assay_part
    from {{ assay._source(relation, 'no_leakage') }}
    {%- endfor %}
),

-- A missing part is a side too.
assay_sides as (
    select *, {{ assay._sorted_text(assay._stratum_value('assay_part')) }} as assay_side
    from assay_keys
)

select {% for name in key %}assay_id_{{ loop.index }} as {{ assay._identifier(name) }}, {% endfor -%}
    min(assay_side) as assay_found_in, max(assay_side) as assay_also_in, count(*) as assay_rows
from assay_sides
where {{ ids | join(' is not null and ') }} is not null
group by {{ ids | join(', ') }}
having min(assay_side) <> max(assay_side)
{%- endmacro %}
