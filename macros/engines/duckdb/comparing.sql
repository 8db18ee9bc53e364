{# An enum keeps the order of its labels. Where the type is not known, the inner CASE is a constant with the value's
   collation. A window cannot be ordered by anything that calls error(), but a failed cast quotes its input. #}
{% macro duckdb___by_bytes(sql, type) -%}
    {%- if type -%}
    {{ sql if type.startswith('enum') else '(' ~ sql ~ ' collate "C")' }}
    {%- else -%}
    (case when cast(case when (case when false then {{ sql }}::text else 'aá' end) in ('Aá', 'aa')
        then '{{ assay._collation_fault() }}' else 'true' end as boolean)
        then {{ sql }} end)
    {%- endif -%}
{%- endmacro %}
