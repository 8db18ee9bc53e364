{# The ablation's macros know a row by the column assay_row. In dbt that is its key, as text. #}
{% macro _keyed(source, study) -%}
select *{% if study.ablation %}, {{ assay._key_text(study.key) }} as assay_row{% endif %}
from {{ assay._source(source, study.place) }}
{%- endmacro %}


{% macro _keyed_table(table, study) -%}
{{ assay._numbered_copies(table, study) if assay._key_may_repeat(study) else assay._keyed(table, study) }}
{%- endmacro %}


{# The rows to set aside, as assay_row and fold: the test part of assay.split, or every row in its part of assay.folds. #}
{% macro _held_out(rows, study) -%}
{{ assay._sides(rows, study, study.ablation.folds) }}
{%- endmacro %}


{# A verdict on bare numbers must also stand on these: five folds of the training rows. #}
{% macro _training_folds(training, study) -%}
{{ assay._sides(training, study, 5) }}
{%- endmacro %}


{% macro _sides(rows, study, folds) -%}
{%- set holdout, types = study.ablation.holdout, assay._column_types(assay._typed(rows, study)) -%}
{%- set rows = assay._with_sound_keys(rows, study) if assay._key_may_repeat(study) else rows -%}
{%- set columns, passed, named = {'assay_row': 'assay_row'}, {'assay_row': 'any'}, {'by': {}, 'order_by': {}} -%}
{#- Only these columns are passed on, as the table may have a `split` or a `fold` of its own. #}
{%- for name in study.key + assay._columns(holdout.get('group'), study.place, 'holdout.group') + (holdout.get('bins') or {}) | list -%}
    {%- do columns.update({assay._identifier(name): assay._identifier(name)}) -%}
    {%- do passed.update({name: (assay._find_column(name, types) or {}).get('type')}) -%}
{%- endfor -%}
{%- for argument, strata in named.items() -%}
    {%- for stratum in assay._strata(holdout.get(argument), study.place, 'holdout.' ~ argument, types=types) -%}
        {%- set name = 'assay_' ~ argument ~ '_' ~ loop.index -%}
        {%- do columns.update({name: stratum.sql}) -%}
        {%- do passed.update({name: (stratum.get('type') or {}).get('type')}) -%}
        {%- do strata.update({stratum.name: name}) -%}
    {%- endfor -%}
{%- endfor -%}
{%- set source = 'assay_to_divide' if none in passed.values() | list else {'sql': 'assay_to_divide', 'column_types': passed} -%}
{%- set shared = {'by': named.by or none, 'key': study.key, 'seed': study.ablation.seed, 'bins': holdout.get('bins'), 'group': holdout.get('group')} -%}
-- The columns that the draw needs.
with assay_to_divide as {{ assay._not_materialized() }} (
    select {% for name, sql in columns.items() %}{{ sql }} as {{ name }}{{ ', ' if not loop.last }}{% endfor %}
    from {{ rows }}
),

-- The side of each row: its fold, or else 1 for the holdout and 0 for training.
assay_sides as (
    select assay_row, {{ 'fold' if folds else "case when split = 'test' then 1 else 0 end" }} as assay_side
    from (
    {{ assay.folds(source, folds, **shared) if folds else
        assay.split(source, {'train': (1 - holdout.share) | round(15), 'test': holdout.share}, order_by=named.order_by or none, **shared) }}
    ) as assay_drawn
)

select assay_row, {{ assay._bigint('assay_side' if folds else 'null') }} as fold
from {{ assay._with_copies_together(rows, 'assay_sides', study) }}
where assay_side > 0
{%- endmacro %}


{# With folds, every row is on both sides, in turn. #}
{% macro _training_side(rows, held_out, study) -%}
{{ assay._part(rows, held_out, 'training') if held_out and not study.ablation.folds else 'select * from ' ~ rows }}
{%- endmacro %}


{% macro _holdout_side(rows, held_out, holdout_rows, study) -%}
{%- set is_part = held_out and (not study.ablation.folds or assay._key_may_repeat(study)) -%}
{{ assay._part(rows, held_out, 'holdout') if is_part else 'select * from ' ~ (holdout_rows or rows) }}
{%- endmacro %}


{# The rows that `held` lists (the `holdout` part), or the others (`training`). #}
{% macro _part(rows, held, part) -%}
select *
from {{ rows }} as assay_rows
where {{ 'not ' if part == 'training' }}exists (select 1 from {{ held }} as assay_held where assay_held.assay_row = assay_rows.assay_row)
{%- endmacro %}


{# What follows `from` for one fold's `training` or `holdout` part of the rows. With no fold, all of them. #}
{% macro _fold_part(rows, held_out, fold, part) -%}
{{ rows if fold is none else '(' ~ assay._part(rows, '(select assay_row from ' ~ held_out ~ ' where fold = ' ~ fold ~ ')', part) ~ ')' }}
{%- endmacro %}
