{# What a control needs of each training row: assay_row, assay_number, and assay_stratum, the number of
   its stratum. Every key is checked here, on both sides. #}
{% macro _ablation_pool(training, holdout, study) -%}
{%- set types = assay._column_types(assay._typed(training, study)) -%}
{%- set strata = assay._strata(study.ablation.control.by, study.place, types=types) -%}
{%- set columns = assay._stratum_columns(strata) -%}
-- Stops the study at a missing or repeated key, and at a row that is on both sides.
with assay_key_faults as (
    {%- if assay._key_may_repeat(study) %}
    select 0 as assay_faults
    {%- else %}
    select assay_faults from ({{ assay._key_check(training, study.key, study.place, types) }}) as assay_training_keys
    {%- endif %}
    {%- if holdout and not study.ablation.folds %}
    union all
    select assay_faults from ({{ assay._key_check(holdout, study.key, study.place ~ ': holdout') }}) as assay_holdout_keys
    union all
    select case when count(*) > 0 then 0
        else {{ assay._fail([study.place ~ ': the holdout has no rows. Give it a larger share, or another table.']) }} end
    from {{ holdout }}
    union all
    select case when count(*) > 0 then {{ assay._fail([study.place ~ ': the key ', 'min(' ~ assay._key_text(study.key, 'assay_held') ~ ')',
        ' is in both the training table and the holdout (', 'count(*)', ' such rows). A model must not be scored on rows that it learns from: '
        ~ 'remove them from one side.']) }} else 0 end
    from {{ holdout }} as assay_held
    join {{ training }} as assay_trained on {{ assay._key_text(study.key, 'assay_held') }} = {{ assay._key_text(study.key, 'assay_trained') }}
    {%- endif %}
    {%- for select in (assay._copy_faults(training, holdout, study) if study.ablation.holdout_kind == 'table' else []) %}
    union all
    {{ select }}
    {%- endfor %}
),

-- Each training row with its key as a number, and its stratum.
assay_training as {{ assay._not_materialized() }} (
    select assay_row, {{ assay._row_number(study, none, types) }} as assay_number
        {%- for name, sql in columns.items() %}, {{ sql }} as {{ name }}{% endfor %}
    from {{ training }}
)
{%- if strata %},

-- The strata of the control, numbered in the order of their labels.
assay_strata as (
    select *, row_number() over (order by {{ assay._sorted_text(assay._label_of(strata)) }}) as assay_stratum
    from (select distinct {{ columns | join(', ') }} from assay_training) as assay_distinct
)
{%- endif %}

select assay_row, assay_number, {{ assay._bigint('assay_stratum' if strata else 1) }} as assay_stratum
from assay_training
{%- if strata %}
join assay_strata on
    {%- for name in columns %}
    {{ 'and ' if not loop.first }}{{ assay._equal_or_null('assay_training.' ~ name, 'assay_strata.' ~ name) }}{% endfor %}
{%- endif %}
where (select sum(assay_faults) from assay_key_faults) = 0
{%- endmacro %}
