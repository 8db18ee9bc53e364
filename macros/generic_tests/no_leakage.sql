{% test no_leakage(model, key=none, column_name='split', to=none) %}
    {{ assay._leaks(model, key, assay._tested_column(column_name), to) }}
{% endtest %}


{# The values of `key` that stand in more than one part, or both in this table and in `to`. #}
{% macro _leaks(source, key, part, to) %}
{%- set key = assay._columns(key, 'no_leakage', 'key', least=1, most=32) -%}
{%- set shown = [] -%}
{%- for column in key %}{% do shown.append(assay._as_text(assay._identifier(column)) ~ ' as assay_id_' ~ loop.index) %}{% endfor -%}
{%- set ids = assay._key_columns(key) -%}
{%- set sides = [[source, assay._stratum_value(assay._as_text(assay._identifier(assay._name(part, 'no_leakage', 'column_name'))))]] if to is none
    else [[source, "'model'"], [to, "'to'"]] -%}
with assay_sides as (
    {%- for relation, side in sides %}
    {{- '\n    union all' if not loop.first }}
    select {{ shown | join(', ') }}, {{ assay._sorted_text(side) }} as assay_side from {{ assay._source(relation, 'no_leakage') }}
    {%- endfor %}
)

select {% for name, column in ids.items() %}{{ name }} as {{ column }}, {% endfor -%}
    min(assay_side) as assay_found_in, max(assay_side) as assay_also_in, count(*) as assay_rows
from assay_sides
where {{ ids | join(' is not null and ') }} is not null
group by {{ ids | join(', ') }}
having min(assay_side) <> max(assay_side)
{%- endmacro %}
