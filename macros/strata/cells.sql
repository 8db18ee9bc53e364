{# The usual groupings of some strata, as lists of names: overall, each alone, and all crossed. #}
{% macro _grains(strata) %}
    {% set names = strata | map(attribute='name') | list %}
    {% do return([[]] + names | batch(1) | list + ([names] if names | length > 1 else [])) %}
{% endmacro %}


{# One row per cell of each grain: the `within` columns, assay_grain_number, grain, stratum,
   assay_key_1... (NULL where rolled up), and `measures`, a mapping from a name to an aggregate that
   adds up across cells. The table is aggregated once, to its finest cells; only those are labelled
   and rolled up. A cell with no rows has NULL measures. #}
{% macro _cells(source, strata, measures, grains=none, within=[]) %}
{%- set grains = grains or assay._grains(strata) -%}
{%- set names = strata | map(attribute='name') | list -%}
{%- set keys = [] -%}
{%- for stratum in strata %}{% do keys.append('assay_key_' ~ loop.index) %}{% endfor -%}
{%- set partition = [] -%}
{%- for column in within %}{% do partition.append(assay._identifier(column)) %}{% endfor -%}
{%- set sets = [] -%}
{%- for grain in grains -%}
    {%- set members = [] -%}
    {%- for name in names if name in grain %}{% do members.append(keys[names.index(name)]) %}{% endfor -%}
    {%- do sets.append(members) -%}
{%- endfor -%}
with assay_finest as (
    select
        {%- for column in partition %} {{ column }},{% endfor %}
        {%- for stratum in strata %}
        {{ stratum.sql }} as {{ keys[loop.index0] }},
        {%- endfor %}
        {%- for name, sql in measures.items() %}
        {{ sql }} as {{ name }}{{ ',' if not loop.last }}
        {%- endfor %}
    from {{ source }}
    {%- if partition or keys %}
    group by {{ range(1, (partition + keys) | length + 1) | join(', ') }}
    {%- endif %}
)
{%- if not strata %}
select {% for column in partition %}{{ column }}, {% endfor %}1 as assay_grain_number,
    {{ assay._text("'overall'") }} as grain, {{ assay._text("'overall'") }} as stratum, {{ measures | join(', ') }}
from assay_finest
{%- else %},

assay_as_text as (
    select
        {%- for column in partition %} {{ column }},{% endfor %}
        {%- for key in keys %}
        {{ assay._as_text(key) }} as {{ key }},
        {%- endfor %}
        {{ measures | join(', ') }}
    from assay_finest
),

assay_named as (
    select
        {%- for column in partition %} {{ column }},{% endfor %}
        {%- for key in keys %}
        {{ assay._stratum_value(key) }} as {{ key }},
        {%- endfor %}
        {{ measures | join(', ') }}, 1 as assay_real
    from assay_as_text
    {%- if not within %}
    {#- Spark gives no overall row for empty input, so the input is never empty. #}
    union all
    select {{ 'null, ' * (keys | length + measures | length) }}0
    {%- endif %}
),

assay_rolled_up as (
    select {{ (partition + keys) | join(', ') }}
        {%- for name in measures %}, sum({{ name }}) as {{ name }}{% endfor %}
    from assay_named
    group by grouping sets ({% for members in sets %}({{ (partition + members) | join(', ') }}){{ ', ' if not loop.last }}{% endfor %})
    having max(assay_real) = 1 or grouping({{ keys | join(') + grouping(') }}) = {{ keys | length }}
),

assay_numbered as (
    select *, case
        {%- for members in sets %}
        when {% for key in keys %}{{ key }} is {{ 'not ' if key in members }}null{{ ' and ' if not loop.last }}{% endfor %} then {{ loop.index }}
        {%- endfor %}
        end as assay_grain_number
    from assay_rolled_up
)

select {% for column in partition %}{{ column }}, {% endfor %}assay_grain_number,
    case assay_grain_number
        {%- for grain in grains %} when {{ loop.index }} then {{ assay._literal(names | select('in', grain) | join(', ') or 'overall') }}{% endfor %} end as grain,
    {{ assay._stratum_label(names, keys) }} as stratum,
    {{ (keys + measures | list) | join(', ') }}
from assay_numbered
{%- endif %}
{% endmacro %}
