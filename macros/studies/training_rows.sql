{% macro training_rows(study, version=none, repeat=none, fold=none) %}
{%- set study = assay._ablation_study(study, 'training_rows') -%}
{%- if version is none and (repeat is not none or fold is not none) -%}
    {%- do assay._refuse('training_rows', 'a repeat or a fold needs a version. Give that too, or neither for the rows of every evaluation.') -%}
{%- endif -%}
{%- call(table, training, held_out, flags, removals, versions)
    assay._reading(study, ['table', 'training', 'held_out', 'flags', 'removals', 'versions']) -%}
    {%- set columns = assay._carried_columns(study) -%}
    {%- if version is none -%}
        {{ assay._own_columns(assay._all_training_rows(training, held_out, flags, removals, versions, columns, study), table, study, columns,
            ['assay_version', 'assay_repeat'] + (['assay_fold'] if study.ablation.folds else [])) }}
    {%- else -%}
        {%- do assay._whole_number(repeat or 0, study.place, 'repeat', most=study.ablation.repeats - 1) -%}
        {%- set rows = assay._fold_part(training, held_out, assay._asked_fold(fold, study, 'training_rows'), 'training') -%}
        {%- set select = assay._version_rows(rows, flags, removals, version, repeat or 0, columns, study) -%}
        {{ assay._own_columns(select if study.fault else assay._if_planned(select, versions, version, study), table, study, columns) }}
    {%- endif -%}
{%- endcall -%}
{% endmacro %}


{% macro _asked_fold(fold, study, macro) %}
    {% if not study.ablation.folds and fold is not none %}
        {% do assay._refuse(macro, 'the ' ~ study.place ~ ' has no folds. Leave out `fold`.') %}
    {% endif %}
    {% do return(assay._whole_number(fold, macro, 'fold', least=1, most=study.ablation.folds) if study.ablation.folds else none) %}
{% endmacro %}


{# The rows of `select`, or a failure if the plan lacks the version. #}
{% macro _if_planned(select, versions, version, study) -%}
select * from ({{ select }}) as study_version
where (
    select case when count(*) > 0 then 0 else {{ assay._fail([study.place ~ ': the plan has no version '
        ~ assay._shown(assay._name(version, study.place, 'version')) ~ '. Take the names from assay_plan.']) }} end
    from {{ versions }} where version = {{ assay._literal(version) }} and note is null
) = 0
{%- endmacro %}


{# The training rows of one version in one repeat. #}
{% macro _version_rows(training, flags, removals, version, repeat, columns, study) -%}
{%- set variant = study.ablation.variants | selectattr('version', 'eq', version) | list -%}
{%- set chosen = assay._removed_in(removals, version, repeat) -%}
{%- if variant and variant[0].injection -%}
{{ assay._injected_rows(training, chosen, variant[0], repeat, columns, study) }}
{%- elif variant and variant[0].repair -%}
{{ assay._repaired_rows(training, flags, training, flags, variant, columns, study) }}
{%- else -%}
{{ assay._part(training, chosen, 'training') }}
{%- endif -%}
{%- endmacro %}


{# The training rows of every evaluation in the plan, told apart by assay_version, assay_repeat and assay_fold. #}
{% macro _all_training_rows(training, held_out, flags, removals, versions, columns, study) -%}
{%- set ablation = study.ablation -%}
-- Each evaluation in the plan.
with study_evaluations as (
    select version as assay_version, repeat as assay_repeat, fold as assay_fold, coalesce(action, 'remove') as assay_action
    from {{ versions }} as study_planned
    cross join ({{ assay._repeat_rows(study) }}) as study_repeats
    cross join ({{ assay._fold_rows(study) }}) as study_folds
    where evaluations > 0
)

select assay_version, assay_repeat, assay_fold, {{ assay._quoted_names(columns or ['assay_row']) | join(', ') }}
from {{ training }} as study_kept
{%- if ablation.folds %}
left join (select assay_row as assay_held, fold as assay_own_fold from {{ held_out }}) as study_sides on assay_held = assay_row
{%- endif %}
cross join study_evaluations
where assay_action = 'remove'{{ ' and assay_fold <> coalesce(assay_own_fold, 0)' if ablation.folds }} and not exists (
    select 1 from {{ removals }} as study_removed
    where study_removed.version = study_evaluations.assay_version and study_removed.repeat = study_evaluations.assay_repeat
        and study_removed.assay_row = study_kept.assay_row)
{%- for variant in ablation.variants if variant.action != 'remove' %}
{%- for fold in (range(1, ablation.folds + 1) if ablation.folds else [none]) %}
{%- for repeat in (range(ablation.repeats) if variant.share else [none]) %}
union all
select assay_version, assay_repeat, assay_fold, study_changed.*
from ({{ assay._version_rows(assay._fold_part(training, held_out, fold, 'training'), flags, removals, variant.version, repeat or 0, columns, study) }}
) as study_changed
join study_evaluations on assay_version = {{ assay._literal(variant.version) }}
    {{- ' and assay_repeat = ' ~ repeat if repeat is not none }}{{ ' and assay_fold = ' ~ fold if fold }}
{%- endfor %}
{%- endfor %}
{%- endfor %}
{%- endmacro %}
