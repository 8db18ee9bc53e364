{% macro apply(source, recipe, serving=false) %}
{%- set cleaning = assay._cleaning(source, recipe, serving) -%}
{%- if not cleaning -%}
select * from {{ assay._source(source, 'apply') }}
{%- else -%}
with {{ cleaning.judged }}

-- The rows that stay. Where two repairs meet in one cell, the first wins.
select
    {%- for name in cleaning.columns %}
    {%- set column = assay._identifier(name) %}
    {%- set repairs = cleaning.steps | selectattr('column', 'eq', name) | list %}
    {% if repairs -%}
    case
        {%- for step in repairs %}
        when {{ step.failed }} then {{ step.value }}
        {%- endfor %}
        else {{ column }}
    end as {% endif %}{{ column }}{{ ',' if not loop.last }}
    {%- endfor %}
from assay_judged
{%- if cleaning.removed %}
where not ({{ cleaning.removed | join('\n    or ') }})
{%- endif %}
{%- endif %}
{% endmacro %}


{# What `apply` is made of: the table's `columns`, the CTE `judged`, the flags of the rows `removed`, and `steps`, each
   with its flag `failed` and, for a repair, its `column` and new `value`. None where there is nothing to do. #}
{% macro _cleaning(source, recipe, serving) %}
    {% set recipe = assay._recipe(recipe, serving) %}
    {% set types = assay._known_columns(source, 'apply') if recipe.checks else none %}
    {% if not types %}
        {% do return(none) %}
    {% endif %}
    {% for name in types if modules.re.fullmatch('assay_fails_[0-9]+', name | lower) %}
        {% do assay._refuse('apply', 'the table has a column ' ~ name ~ ', a name that assay needs. Rename it.') %}
    {% endfor %}

    {% set query = assay._check_results(source, recipe.checks, recipe.key, 'apply') %}
    {% set steps = [] %}
    {% for check in recipe.checks %}
        {% set step = {'failed': 'assay_fails_' ~ loop.index, 'column': none} %}
        {% if check.action == 'repair' %}
            {% set repair = assay._recipe_repair(check) %}
            {% set column = assay._whole_column(check.column, types, repair.place) %}
            {% do step.update(column=column, value=assay._repaired_value(repair, check, none, types[column], types)) %}
        {% endif %}
        {% do steps.append(step) %}
    {% endfor %}
    {% set judged -%}
assay_judged as (
    -- Every check judges the table as it came in.
    select
        assay_checked.*
        {%- for check in recipe.checks %},
        {{ assay._check_failed(check, query.results[loop.index0]) }} as {{ steps[loop.index0].failed }}
        {%- endfor %}
    from {{ query.rows }}
)
    {%- endset %}
    {% do return({'columns': types | list, 'judged': judged, 'steps': steps, 'removed': steps | rejectattr('column') | map(attribute='failed') | list}) %}
{% endmacro %}


{# One row: the table's rows `n`, those `removed`, and in `rows_1` and so on, the rows that each step removes or changes. #}
{% macro _cleaning_counts(source, recipe, serving) %}
{%- set cleaning = assay._cleaning(source, recipe, serving) -%}
{%- if not cleaning -%}
select count(*) as n, 0 as removed from {{ assay._source(source, 'apply') }}
{%- else -%}
with {{ cleaning.judged }}

select
    count(*) as n,
    count(case when {{ cleaning.removed | join(' or ') or 'false' }} then 1 end) as removed
    {%- for step in cleaning.steps %},
    {%- set earlier = cleaning.steps[:loop.index0] | selectattr('column', 'eq', step.column) | map(attribute='failed') | list %}
    count(case when {{ step.failed }}
        {%- if step.column %}{% for other in cleaning.removed + earlier %} and not {{ other }}{% endfor %}
        and ({{ step.value }}) is distinct from {{ assay._identifier(step.column) }}
        {%- endif %} then 1 end) as rows_{{ loop.index }}
    {%- endfor %}
from assay_judged
{%- endif %}
{% endmacro %}
