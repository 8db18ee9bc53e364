{% call(study, training, holdout) assay._each_study('checks', ['training', 'holdout'], with_lookups=true) %}
{%- for part, rows in ({'training': training, 'holdout': holdout} if holdout else {'all': training}).items() %}
select {{ assay._text(assay._literal(part)) }} as part, study_summary.* from (
{{ assay.check_summary(rows, study.checks, key=study.key or none) }}
) as study_summary
{{ 'union all' if not loop.last }}
{%- endfor %}
{% endcall %}
