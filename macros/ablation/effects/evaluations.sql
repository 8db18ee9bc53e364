{# One score for each version, repeat and metric: the mean over the scored rows, or over the folds. #}
{% macro _ablation_evaluations(scores, versions, holdout, study) -%}
with
{{- assay._term_steps(scores, holdout, study) }}

select assay_versions.version, repeat, repeat + {{ study.ablation.seed }} as seed, metric, value
from {{ versions }} as assay_versions
join (select version, repeat, metric, avg(value) as value from assay_terms group by 1, 2, 3) as assay_means
    on assay_means.version = assay_versions.scored_as
where note is null
order by place, repeat, {{ assay._sorted_text('metric') }}
{%- endmacro %}
