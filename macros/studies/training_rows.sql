{% macro training_rows(study, version=none, repeat=none) %}
{%- set study = assay._ablation_study(study, 'training_rows') -%}
{%- set columns = assay._table_columns(study) -%}
{%- if version is none and repeat is not none -%}
    {%- do assay._refuse('training_rows', 'a repeat needs a version. Give both, or neither for the rows of every evaluation.') -%}
{%- endif -%}
{%- call(table, training, removals, plan) assay._reading(study, ['table', 'training', 'removals', 'plan']) -%}
    {%- if version is none -%}
        {{ assay._own_columns(assay._all_training_rows(training, removals, plan, study, columns), table, study, columns, ['assay_version', 'assay_repeat']) }}
    {%- else -%}
        {{ assay._own_columns(assay._version_rows(training, removals, study, version, 0 if repeat is none else repeat, columns), table, study, columns) }}
    {%- endif -%}
{%- endcall -%}
{% endmacro %}


{# The training rows of every evaluation in the plan, told apart by assay_version and assay_repeat. #}
{% macro _all_training_rows(training, removals, plan, study, columns) -%}
with study_evaluations as (
    select version as assay_version, repeat as assay_repeat, coalesce(strategy, '') = 'inject' as assay_injects
    from {{ plan }}
    cross join ({{ assay._repeat_rows(study) }}) as study_repeats
    where evaluations > 0
)

select assay_version, assay_repeat, {{ assay._quoted_names(columns or ['assay_row']) | join(', ') }}
from {{ training }} as study_kept
cross join study_evaluations
where not assay_injects and not exists (
    select 1 from {{ removals }} as study_removed
    where study_removed.version = study_evaluations.assay_version and study_removed.repeat = study_evaluations.assay_repeat
        and study_removed.assay_row = study_kept.assay_row)
{%- for variant in study.ablation.variants if variant.injection %}
{%- for repeat in range(study.ablation.repeats) %}
union all
select assay_version, assay_repeat, study_injected.*
from (
    with study_chosen as (select assay_row from {{ removals }} where version = {{ assay._literal(variant.version) }} and repeat = {{ repeat }})
    select * from ({{ assay._changed_rows(training, 'study_chosen', study, variant.version, repeat, columns) }}) as study_changed
) as study_injected
join study_evaluations on assay_version = {{ assay._literal(variant.version) }} and assay_repeat = {{ repeat }}
{%- endfor %}
{%- endfor %}
{%- endmacro %}
