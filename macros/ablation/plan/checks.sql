{# The check summary of each part of a study's table. In dbt it has the cells of the study's `by` too. #}
{% macro _study_checks(training, holdout, study) -%}
{%- set ablation = study.ablation or {} -%}
{%- set divided = holdout and not ablation.folds and not study.get('fault') -%}
{%- set parts = {'training' if divided or (study.name is none and not holdout) else 'all': assay._typed(training, study)} -%}
{%- do parts.update(holdout=assay._typed(holdout, study, true)) if divided and study.get('checks_holdout', true) -%}
{%- for part, rows in parts.items() %}
{#- A holdout table need not have the columns by which the study's own table is rolled up. #}
{%- set own_by = study.rollup.by if study.rollup and (part != 'holdout' or ablation.holdout_kind != 'table') else none %}
select {{ assay._text(assay._literal(part)) }} as part, study_summary.* from (
{{ assay.check_summary(rows, study.checks, by=none if study.name is none else ablation.get('by') or own_by or none, key=study.key or none) }}
) as study_summary
{{ 'union all' if not loop.last }}
{%- endfor %}
{%- endmacro %}
