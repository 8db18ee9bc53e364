{# The usual groupings of some strata, as lists of names: overall, each alone, and all crossed. #}
{% macro _grains(strata) %}
    {% set names = strata | map(attribute='name') | list %}
    {% do return([[]] + names | batch(1) | list + ([names] if names | length > 1 else [])) %}
{% endmacro %}


{# The names of internal columns: `prefix`_1, `prefix`_2 and so on, one for each of `items`. #}
{% macro _numbered(prefix, items) %}
    {% set names = [] %}
    {% for item in items %}{% do names.append(prefix ~ '_' ~ loop.index) %}{% endfor %}
    {% do return(names) %}
{% endmacro %}


{# Column names for a select list, five to a line. #}
{% macro _listed(names) %}
    {% do return(names | batch(5) | map('join', ', ') | join(',\n        ')) %}
{% endmacro %}


{% macro _quoted_names(names) %}
    {% set quoted = [] %}
    {% for name in names %}{% do quoted.append(assay._identifier(name)) %}{% endfor %}
    {% do return(quoted) %}
{% endmacro %}


{# One row per cell of each grain: the `within` columns, assay_grain_number, grain, stratum,
   assay_key_1... (NULL where rolled up), and `measures`, a mapping from a name to an aggregate that
   adds up across cells. The table is aggregated once, to its finest cells; only those are labelled
   and rolled up. A cell with no rows has NULL measures. #}
{% macro _cells(source, strata, measures, grains=none, within=[]) %}
{%- set grains = grains or assay._grains(strata) -%}
{%- set keys = assay._numbered('assay_key', strata) -%}
{%- set partition = assay._quoted_names(within) -%}
with
-- The table added up to its finest cells.
assay_finest as (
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
),

{{ assay._rolling_up('assay_finest', strata, measures | list, grains, partition) }}

select {% for column in partition %}{{ column }}, {% endfor %}assay_grain_number,
    {{ assay._cell_labels(strata, grains) }},
    {{ (keys + measures | list) | join(', ') }}
from assay_rolled_up
{% endmacro %}


{# The columns `grain` and `stratum`, from assay_grain_number and the keys. #}
{% macro _cell_labels(strata, grains) -%}
    {%- set names = strata | map(attribute='name') | list -%}
    case assay_grain_number
        {%- for grain in grains %}
        when {{ loop.index }} then {{ assay._literal(names | select('in', grain) | join(', ') or 'overall') }}
        {%- endfor %} end as grain,
    {{ assay._stratum_label(names, assay._numbered('assay_key', strata)) }} as stratum
{%- endmacro %}


{# What to order cells by: their grain, then their keys, with numbers first and in numerical order. #}
{% macro _cell_order(strata) -%}
    assay_grain_number
    {%- for key in assay._numbered('assay_key', strata) -%}
        ,
    {{ assay._spelled_number(key) }} nulls last, {{ key }}
    {%- endfor %}
{%- endmacro %}


{# CTEs that end in assay_rolled_up: the columns `measures` of the CTE `finest`, summed for every grain
   (`aggregates` may name min or max for some).
   `finest` holds the keys' raw values; the result holds them as shown, with assay_grain_number.
   The columns `within` and `parts` are never rolled up. Each combination of `declared` values
   has a cell for every `within`, in which the parts and measures are NULL if it has no rows.
   Unless `summed`, the rows of `finest` are only copied into each grain, for the caller to add up. #}
{% macro _rolling_up(finest, strata, measures, grains, within=[], parts=[], declared={}, aggregates={}, summed=true) %}
{%- set keys = assay._numbered('assay_key', strata) -%}
{%- set sets = [] -%}
{%- for grain in grains -%}
    {%- set members = [] -%}
    {%- for stratum in strata %}{% do members.extend([keys[loop.index0]] if stratum.name in grain else []) %}{% endfor -%}
    {%- do sets.append(members) -%}
{%- endfor -%}
{%- set grouped = keys | select('in', sets | sum(start=[])) | list -%}
{%- set closed = {} -%}
{%- for stratum in strata -%}
    {%- if declared.get(stratum.name) %}{% do closed.update({keys[loop.index0]: stratum.name}) %}{% endif -%}
{%- endfor -%}
{%- do assay._limit_declared_cells(closed.values(), declared) -%}
{%- set open = within + keys | reject('in', closed) | list -%}
-- The keys as text.
assay_as_text as (
    select {{ assay._listed(within + parts + measures) }}
        {%- for key in keys %},
        {{ assay._as_text(key, strata[loop.index0].get('type')) }} as {{ key }}
        {%- endfor %}
    from {{ finest }}
),

-- The keys as they are shown, with a name for missing values.
assay_named as (
    select {{ assay._listed(within + parts + measures) }}
        {%- for key in keys %},
        {{ assay._stratum_value(key) }} as {{ key }}
        {%- endfor %}
    from assay_as_text
    {%- for key, name in closed.items() %}
    {{ 'where' if loop.first else 'and' }} {{ assay._is_declared(key, name, declared[name]) }}
    {%- endfor %}
),

-- The cells that must be listed even if they have no rows.
assay_with_empty as (
    select * from assay_named
    {#- Spark gives no overall row for empty input, so the input is never empty. #}
    {%- for seen in ([] if within else [false]) + ([true] if closed and open else []) %}
    union all
    select {{ assay._listed(within + ['null'] * (parts + measures) | length) }}
        {%- for key in keys %},
        {{ assay._stratum_value(key) if key in closed else key if seen else 'null' }}{% endfor %}
    from (select {{ 'distinct ' ~ open | join(', ') ~ ' from assay_named' if seen else '1 as assay_one' }}) as assay_seen
        {%- for key, name in closed.items() %}
    cross join (values
        {%- for value in declared[name] %}
        ({{ assay._literal(value) }}){{ ',' if not loop.last }}
        {%- endfor %}
    ) as {{ key }}_values ({{ key }})
        {%- endfor %}
    {%- endfor %}
),

{% if summed -%}
-- Those cells added up for each grain.
assay_grouping_sets as (
    select {{ (within + parts + grouped + ['']) | join(', ') }}
        {%- for key in keys if key not in grouped %}{{ assay._text('null') }} as {{ key }}, {% endfor %}
        {%- for name in measures %}
        {{ aggregates.get(name, 'sum') }}({{ name }}) as {{ name }}{{ ',' if not loop.last }}
        {%- endfor %}
    from assay_with_empty
    {%- if within or parts or grouped %}
    group by grouping sets (
        {%- for members in sets %}
        ({{ (within + parts + members) | join(', ') }}){{ ',' if not loop.last }}
        {%- endfor %}
    )
    {%- endif %}
    {%- for key in grouped if key not in closed and not within %}
    {{ 'having' if loop.first else 'and' }} (grouping({{ key }}) = 1 or {{ key }} is not null)
    {%- endfor %}
),

-- The grain of each cell. A key is NULL only where it is rolled up.
assay_rolled_up as (
    select *, case
        {%- for members in sets %}
        when {% for key in keys %}{{ key }} is {{ 'not ' if key in members }}null{{ ' and ' if not loop.last }}{% else %}true{% endfor %} then {{ loop.index }}
        {%- endfor %}
        end as assay_grain_number
    from assay_grouping_sets
)
{%- else -%}
{%- set kept = {} -%}
{%- for key in grouped -%}
    {%- set numbers = [] -%}
    {%- for members in sets %}{% do numbers.extend([loop.index] if key in members else []) %}{% endfor -%}
    {%- do kept.update({key: 'assay_grain_number in (' ~ numbers | join(', ') ~ ')'}) -%}
{%- endfor -%}
-- Those cells once for each grain, without the keys that it rolls up.
assay_rolled_up as (
    select {{ assay._listed(within + parts + measures) }}, assay_grain_number
        {%- for key in keys %},
        {{ 'case when ' ~ kept[key] ~ ' then ' ~ key ~ ' end' if key in kept else assay._text('null') }} as {{ key }}
        {%- endfor %}
    from assay_with_empty
    cross join (values ({{ range(1, sets | length + 1) | join('), (') }})) as assay_grains (assay_grain_number)
    {%- for key in grouped if key not in closed and not within %}
    {{ 'where' if loop.first else 'and' }} ({{ key }} is not null or not {{ kept[key] }})
    {%- endfor %}
)
{%- endif %}
{%- endmacro %}
