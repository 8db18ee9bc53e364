{# The check summary of each part of a study's table. #}
{% macro _study_checks(training, holdout, study) -%}
{%- set divided = holdout and not study.ablation.folds -%}
{%- set parts = {'training' if divided or (study.name is none and not holdout) else 'all': assay._typed(training, study)} -%}
{%- do parts.update(holdout=assay._typed(holdout, study, true)) if divided and study.get('checks_holdout', true) -%}
{%- for part, rows in parts.items() %}
select {{ assay._text(assay._literal(part)) }} as part, study_summary.* from (
{{ assay.check_summary(rows, study.checks, key=study.key or none) }}
) as study_summary
{{ 'union all' if not loop.last }}
{%- endfor %}
{%- endmacro %}
