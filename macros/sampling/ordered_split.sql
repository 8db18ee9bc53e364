{# The steps of a split whose parts follow one another, up to assay_draw_placed. The rows that share a value
   of order_by form a block, which goes to the part in which its middle falls. #}
{% macro _ordered_steps(request) %}
{%- set columns = assay._wrapped(request.columns | list) -%}
{%- set order = assay._wrapped(request.order | list) -%}
{%- set terms = [] -%}
{%- for column in request.order %}{% do terms.append(assay._sort_term(column, false, request.order_by[loop.index0].type)) %}{% endfor -%}
{%- set parts = request.parts | length -%}
-- The rows that share a place in the order.
assay_order_blocks as {{ assay._materialized() }} (
    select {{ columns }}, {{ order }}, count(*) as assay_count
    from assay_draw_keyed
    group by {{ columns }}, {{ order }}
),

-- Twice the middle of each block, on a line twice as long as the stratum.
assay_order_line as (
    select *,
        {{ assay._bigint('2 * sum(assay_count) over assay_sorted') }} - assay_count as assay_middle,
        {{ assay._bigint('2 * sum(assay_count) over (partition by ' ~ columns ~ ')') }} as assay_line,
        count(*) over assay_sorted as assay_block,
        count(*) over (partition by {{ columns }}) as assay_blocks
    from assay_order_blocks
    window assay_sorted as (partition by {{ columns }} order by
        {{ terms | join(',\n        ') }}
        rows unbounded preceding)
),

-- The part in which each middle falls.
assay_order_nearest as (
    select *, case
        {%- for part in range(1, parts) %}
        when {{ assay._wide_product('assay_middle', request.weights | sum) }}
            < {{ assay._wide_product('assay_line', request.weights[:part] | sum) }} then {{ part }}
        {%- endfor %}
        else {{ parts }} end as assay_nearest
    from assay_order_line
),

{% if request.strata -%}
-- A stratum may be too small to reach every part.
assay_order_parts as {{ assay._materialized() }} (
    select {{ columns }}, {{ order }}, assay_nearest as assay_part from assay_order_nearest
),
{%- else -%}
-- Large blocks must leave no part empty: none is skipped, and enough blocks are left for the last ones.
assay_order_parts as {{ assay._materialized() }} (
    select {{ columns }}, {{ order }}, greatest(
        assay_block + least(0, min(assay_nearest - assay_block) over (partition by {{ columns }} order by assay_block)),
        {{ parts }} - assay_blocks + assay_block) as assay_part
    from assay_order_nearest
),
{%- endif %}

-- Each row takes the part of its block.
assay_draw_placed as (
    select assay_whole_row, assay_part
    from assay_draw_keyed
    join assay_order_parts on {{ assay._same(request.columns | list + request.order | list, 'assay_draw_keyed', 'assay_order_parts') }}
)
{%- endmacro %}


{% macro _order_guards(request) %}
    {% set guards = [] %}
    {% for column in request.order %}
        {% set term = request.order_by[loop.index0] %}
        {% do guards.append(assay._guard('sum(assay_count) > 0', ['split: order_by ' ~ term.name ~ ' is missing (NULL or NaN) in ', 'sum(assay_count)',
            ' rows. Fill it in, or leave those rows out.'], 'assay_order_blocks where ' ~ column ~ ' is null')) %}
        {% if term.type and term.type.kind == 'text' and not (term.type.type | lower).startswith('enum') %}
            {# Text sorts by its bytes, which puts 10 before 9, and 01/02/2024 before 31/01/2024. #}
            {% set dated = 'regexp_replace(' ~ column ~ ", '^[0-9]{4}([0-9]{4}$|[-/]W?[0-9]{2}|-?Q[1-4]|$)', '') <> " ~ column %}
            {% do guards.append(assay._guard('count(*) > 0', ['split: order_by ' ~ term.name ~ ' is text, such as ', 'min(' ~ column ~ ')',
                ', which may not sort as you mean. Make it a date or a number, or give order_by an expression.'],
                'assay_order_blocks\nwhere not (' ~ dated ~ ')')) %}
        {% endif %}
    {% endfor %}
    {% set parts = request.parts | length %}
    {% do guards.append(assay._guard('count(distinct assay_part) between 1 and ' ~ (parts - 1),
        ['split: order_by has too few different values for ' ~ parts ~ ' parts, since equal values stay together. Order by something finer.'],
        'assay_order_parts')) %}
    {% do return(guards) %}
{% endmacro %}
