{# A model that has seen a row's copy has seen the row. These macros keep copies on one side, and count those that no check names. #}

{# For each `unique` check that is not about the key: its `name`, its `columns`, and `applies`, SQL for whether a row can be a copy. #}
{% macro _copy_checks(study) %}
    {% set found, types = [], assay._column_types(assay._typed('rows', study)) %}
    {% for check in study.checks if check.kind == 'unique' and study.key | map('lower') | reject('in', check.unique | map('lower') | list) | list %}
        {% set columns = [] %}
        {% for name in check.unique %}
            {% do columns.append(assay._exact_value(assay._column(name, types), assay._find_column(name, types))) %}
        {% endfor %}
        {% set applies = [assay._condition(check.where, study.place, 'where', types)] if check.where else [] %}
        {% do applies.append(columns[0] ~ ' is not null') if columns | length == 1 %}
        {% do found.append({'name': check.name, 'names': check.unique, 'columns': columns, 'applies': applies | join(' and ') or 'true'}) %}
    {% endfor %}
    {% do return(found) %}
{% endmacro %}


{# What follows `from` for `sides` (assay_row, assay_side), after each set of copies has followed one of its rows. Other rows stay
   where the draw put them. In a holdout of the latest rows, copies follow the earliest.

   One row may link sets of several checks, or a set and a group. Each pass carries a side one link further. #}
{% macro _with_copies_together(rows, sides, study) -%}
{%- set sets = assay._copy_checks(study) -%}
{%- set group = assay._columns(study.ablation.holdout.get('group'), study.place, 'holdout.group') -%}
{%- if not sets -%}
{{ sides }}
{%- else -%}
{%- do sets.append({'columns': assay._quoted_names(group), 'applies': 'true'}) if group -%}
{%- set names = assay._numbered('assay_set', sets) -%}
{%- set passes = names if names | length == 1 else names * 3 -%}
(
    -- Each set of copies, named by the least key number in it.
    with assay_sets as (
        select assay_row as assay_copy, assay_number
            {%- for set in sets %},
            case when assay_applies_{{ loop.index }} then min(assay_number) over (
                partition by assay_applies_{{ loop.index }}, {{ set.columns | join(',\n                    ') }})
                else assay_number end as {{ names[loop.index0] }}
            {%- endfor %}
        from (
            select *, {{ assay._key_number(study.key, none, assay._column_types(assay._typed(rows, study))) }} as assay_number
                {%- for set in sets %}, coalesce({{ set.applies }}, false) as assay_applies_{{ loop.index }}{% endfor %}
            from {{ rows }}
        ) as assay_numbered
    ),

    assay_pass_0 as (
        select assay_row, assay_side, {{ 'assay_side' if study.ablation.holdout_kind == 'latest' else 'assay_number' }} as assay_leader,
            {{ names | join(', ') }}
        from {{ sides }}
        join assay_sets on assay_copy = assay_row
    )
    {%- for name in passes %},

    -- Each row takes the side of the leader of its set.
    assay_pass_{{ loop.index }} as (
        select assay_row, first_value(assay_side) over (partition by {{ name }} order by assay_leader) as assay_side,
            min(assay_leader) over (partition by {{ name }}) as assay_leader, {{ names | join(', ') }}
        from assay_pass_{{ loop.index0 }}
    )
    {%- endfor %}

    select assay_row, case
        {%- for name in names[:-1] %}
        when assay_side <> min(assay_side) over (partition by {{ name }}) then {{ assay._fail([study.place
            ~ ': the copies that the unique checks find are linked in long chains, and cannot be kept on one side of the holdout. '
            ~ 'Give each chain an id, and name it as holdout.group.']) }}
        {%- endfor %}
        when true then assay_side end as assay_side
    from assay_pass_{{ passes | length }}
) as assay_together
{%- endif -%}
{%- endmacro %}


{# Selects of one number each, which fail if a `unique` check finds a row of a holdout table among the training rows. #}
{% macro _copy_faults(training, holdout, study) %}
    {% set held, selects = assay._column_types(assay._typed(holdout, study, true)), [] %}
    {% for check in assay._copy_checks(study) %}
        {% set lacking = [] %}
        {% for name in check.names if held and not assay._find_column(name, held) %}{% do lacking.append(name) %}{% endfor %}
        {% set names = assay._numbered('assay_value', check.columns) %}
        {% set select -%}
    select case when count(*) > 0 then {{ assay._fail([study.place ~ ': by the check ' ~ assay._shown(check.name) ~ ', ', 'sum(assay_held)',
        ' rows of the holdout are copies of training rows. A model must not be scored on rows that it learns from: remove them from one side.']) }}
        else 0 end
    from (
        select sum(assay_side) as assay_held
        from (
            {%- for rows in [training, holdout] %}
            select {{ loop.index0 }} as assay_side{% for column in check.columns %}, {{ column }} as {{ names[loop.index0] }}{% endfor %}
            from {{ rows }} where {{ check.applies }}
            {{ 'union all' if loop.first }}
            {%- endfor %}
        ) as assay_both
        group by {{ names | join(', ') }}
        having min(assay_side) < max(assay_side)
    ) as assay_copies
        {%- endset %}
        {% do selects.append(select) if not lacking %}
    {% endfor %}
    {% do return(selects) %}
{% endmacro %}


{# One row: `twins`, the scored rows that equal a row on the other side in every column but the key, and `n`, all the scored rows.

   With no key, twins are the only sign that a holdout table was cut from the training table. By chance, a new row has a twin about
   as often as a training row does (Good and Turing's estimate), so far more than that is refused. #}
{% macro _twin_counts(training, holdout, held_out, study) -%}
{%- set own_table = study.ablation.holdout_kind == 'table' -%}
{%- set names = [] -%}
{%- for name, type in study.column_types.items() if name not in study.key
    and (not own_table or assay._kind_of(study.holdout_types.get(name, '')) | replace('integer', 'float') == assay._kind_of(type) | replace('integer', 'float')
        and name in study.holdout_types) -%}
    {%- do names.append(assay._identifier(name)) -%}
{%- endfor -%}
{%- set columns = (names or ['assay_row']) | join(', ') -%}
-- Every row with its side: its fold, or else 1 for the holdout and 0 for training.
with assay_sided as (
    {%- if own_table %}
    select 0 as assay_side, {{ columns }} from {{ training }}
    union all
    select 1, {{ columns }} from {{ holdout }}
    {%- else %}
    select coalesce(assay_fold, case when assay_held is null then 0 else 1 end) as assay_side, {{ columns }}
    from (select * from {{ training }}{{ '' if study.ablation.folds else ' union all select * from ' ~ holdout }}) as assay_all
    left join (select assay_row as assay_held, fold as assay_fold from {{ held_out }}) as assay_folds on assay_held = assay_row
    {%- endif %}
),

-- One row for each set of equal rows.
assay_equals as (
    select count(case when assay_side > 0 then 1 end) as scored, count(case when assay_side = 0 then 1 end) as trained,
        min(assay_side) < max(assay_side) as is_divided
    from assay_sided
    group by {{ columns }}
),

assay_totals as (
    select sum(case when is_divided then scored else 0 end) as twins, sum(scored) as n,
        sum(scored) * {{ assay._double('3 + sum(case when trained > 1 then trained else 0 end)') }} / greatest(1, sum(trained)) as by_chance
    from assay_equals
)

select {{ assay._bigint('twins') }} as twins, {{ assay._bigint('n') }} as n
from assay_totals
{%- if own_table and study.key == ['assay_position'] %}
where case when twins > by_chance + 4 * sqrt(by_chance) then {{ assay._fail([study.place ~ ': ', 'twins', ' of the ', 'n',
    ' rows of the holdout are also in the training table. A model must not be scored on rows that it learns from: '
    ~ 'remove them from one side, or give `key` if they are different rows.']) }} else 1 end = 1
{%- endif %}
{%- endmacro %}
