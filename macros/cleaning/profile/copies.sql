{# The steps that find rows with equal `features`. They read assay_columns. #}
{% macro _copy_steps(source, features, target, types) -%}
{%- set identifying = [] -%}
{%- for name in features if types[name].kind in ['integer', 'text'] or types[name].type | lower == 'uuid' -%}
    {%- do identifying.append(name) -%}
{%- endfor -%}
assay_distinct as {{ assay._materialized() }} (
    -- Whether each column of whole numbers or text names every row. Such a column would hide the copies.
    select
        count(*) as assay_rows
        {%- for name in identifying %},
        count(distinct {{ assay._identifier(name) }}) = count(*) and count(*) > 1 as assay_names_{{ loop.index }}
        {%- endfor %}
    from {{ source }}
),

assay_identifiers as (
    -- Those columns.
    {%- if identifying %}
    {%- set names = [] %}
    {%- for name in identifying %}
        {%- do names.append('case when assay_names_' ~ loop.index ~ ' then ' ~ assay._text(assay._literal(name)) ~ ' end') %}
    {%- endfor %}
    select assay_value as column_name
    from (
    {{ assay._unpivoted('assay_distinct', names) }}
    ) as assay_long
    where assay_value is not null
    {%- else %}
    select column_name from assay_columns where false
    {%- endif %}
),

assay_groups as (
    -- The sets of rows that agree on all the other features.
    select
        {{ assay._double('count(*)') }} as n,
        {{ 'min(' ~ assay._comparable(target, types) ~ ') <> max(' ~ assay._comparable(target, types) ~ ')' if target else 'false' }} as disagree
    from {{ source }}
    cross join assay_distinct
    group by
        {%- for name in features %}
        {%- set column = assay._identifier(name) %}
        {{ 'case when not assay_names_' ~ (identifying.index(name) + 1) ~ ' then ' ~ column ~ ' end' if name in identifying
            else assay._unless_nan(column, column, types[name]) if types[name].kind == 'float' else column }}{{ ',' if not loop.last }}
        {%- endfor %}
    having count(*) > 1
),

assay_chance as (
    -- The pairs of rows that would agree by chance, if the features had nothing to do with each other.
    select count(*) as features, max(n * (n - 1) / 2) * exp(greatest(sum(ln(greatest(equal_pairs / greatest(n * (n - 1), 1), 1e-12))), -200)) as expected
    from assay_columns
    where is_feature and column_name not in (select column_name from assay_identifiers)
),

assay_copies as (
    -- Copies count only where there are far more than that.
    select finding, case finding when 'copy' then copies else conflicts end as failed
    from (select sum(n - 1) as copies, sum(case when disagree then n end) as conflicts, sum(n * (n - 1) / 2) as pairs from assay_groups) as assay_found
    cross join assay_chance
    cross join (values ('copy'), ('conflict')) as assay_kinds (finding)
    where features > 1 and pairs > 3 * expected + 5 * sqrt(expected)
)
{%- endmacro %}


{# A column as min() takes it on every engine. #}
{% macro _comparable(name, types) %}
    {% set column, kind = assay._identifier(name), types[name].kind %}
    {% do return(assay._unless_nan(column, column, types[name]) if kind == 'float'
        else 'cast(' ~ column ~ ' as integer)' if kind == 'boolean' else column) %}
{% endmacro %}
