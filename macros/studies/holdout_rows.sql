{# The rows to score. They come with assay_fold where there are folds, and with assay_version where repairs make them differ. #}
{% macro holdout_rows(study) %}
{%- set study = assay._ablation_study(study, 'holdout_rows') -%}
{%- set ablation = study.ablation -%}
{%- if not ablation.holdout -%}
    {%- do assay._refuse('holdout_rows', 'the ' ~ study.place ~ ' has no holdout. Add one, such as `holdout: {share: 0.25}`.') -%}
{%- elif ablation.repairs -%}
{%- call(training, holdout, held_out, flags, holdout_flags, versions)
    assay._reading(study, ['training', 'holdout', 'held_out', 'flags', 'holdout_flags', 'versions']) -%}
    {{ assay._repaired_holdouts(training, holdout, held_out, flags, holdout_flags or flags, versions, study) }}
{%- endcall -%}
{%- elif ablation.holdout_kind == 'table' -%}
select * from {{ assay._relation(ablation.holdout, study.place, 'the holdout') }}
{%- else -%}
{%- call(table, held_out) assay._reading(study, ['table', 'held_out']) -%}
    {{ assay._own_columns('select assay_row, fold as assay_fold from ' ~ held_out, table, study, extra=['assay_fold'] if ablation.folds else []) }}
{%- endcall -%}
{%- endif -%}
{% endmacro %}


{% macro _repaired_holdouts(training, holdout, held_out, flags, holdout_flags, versions, study) -%}
{%- set ablation = study.ablation -%}
{%- set columns = (study.holdout_types or assay._study_columns(study)) | list -%}
{%- set repairs = assay._feature_repairs(ablation.variants, study) -%}
{%- for fold in (range(1, ablation.folds + 1) if ablation.folds else [none]) %}
{%- set scored, learned = assay._fold_part(holdout, held_out, fold, 'holdout'), assay._fold_part(training, held_out, fold, 'training') %}
{%- for variant in [none] + repairs %}
select {{ assay._quoted_names(columns) | join(', ') }}, assay_version{{ ', ' ~ assay._bigint(fold) ~ ' as assay_fold' if fold }}
from {{ '(' ~ assay._repaired_rows(scored, holdout_flags, learned, flags, [variant], columns, study) ~ ')' if variant else scored }} as study_scored
cross join (
    select version as assay_version from {{ versions }}
    where evaluations > 0 and {% if variant %}version = {{ assay._literal(variant.version) }}{% else %}true
        {%- for other in repairs %} and version <> {{ assay._literal(other.version) }}{% endfor %}{% endif %}
) as study_its_versions
{{ 'union all' if not loop.last }}
{%- endfor %}
{{ 'union all' if not loop.last }}
{%- endfor %}
{%- endmacro %}
