{% macro duckdb___with_group_values(source, keys, values, condition) -%}
    select {{ source }}.*, assay_groups.* exclude ({{ keys | join(', ') }})
    from {{ source }}
    left join (
        select {{ keys | join(', ') }}
            {%- for name, sql in values.items() %},
            {{ sql }} as {{ name }}
            {%- endfor %}
        from {{ source }}
        where {{ condition }}
        group by {{ keys | join(', ') }}
    ) as assay_groups
        {%- for key in keys %}
        {{ 'on' if loop.first else 'and' }} {{ assay._equal_or_null(source ~ '.' ~ key, 'assay_groups.' ~ key) }}
        {%- endfor %}
{%- endmacro %}


{% macro duckdb___with_memoised(source, key, name, sql) -%}
    with assay_memo as {{ assay._materialized() }} (
        select {{ key }}, {{ sql }} as {{ name }}
        from (select distinct {{ key }} from {{ source }}) as assay_distinct
    )
    select {{ source }}.*, {{ name }}
    from {{ source }}
    left join assay_memo on assay_memo.{{ key }} = {{ source }}.{{ key }}
{%- endmacro %}
