{# The holdout's scores rolled up for every version. A metric that is only ever 0 or 1 is a rate.
   A holdout row is one unit, however many repeats scored it, and counts once in n. #}
{% macro _ablation_rollups(scores, versions, holdout, study) -%}
{%- set held = assay._holdout_strata(holdout, study) -%}
{%- do assay._refuse_output_clash(held.by | list, ['version', 'score_name'], study.place) -%}
{%- set shared = {'by': held.by, 'unit': 'assay_row', 'strata': study.strata, 'within': ['version', 'score_name']} -%}
with assay_row_scores as {{ assay._not_materialized() }} (
    select version, assay_scores.metric as score_name, value, is_rate, assay_held.*
    from {{ scores }} as assay_scores
    join ({{ held.sql }}) as assay_held on assay_held.assay_row = assay_scores.assay_row
    join (select metric, min(case when value in (0, 1) then 1 else 0 end) as is_rate from {{ scores }} group by 1) as assay_kinds
        on assay_kinds.metric = assay_scores.metric
    where {{ assay._is_own_score(study) }}{{ " and assay_scores.metric <> 'prediction'" if study.ablation.metrics }}
),

assay_rate_scores as {{ assay._not_materialized() }} (select * from assay_row_scores where is_rate = 1),

assay_mean_scores as {{ assay._not_materialized() }} (select * from assay_row_scores where is_rate = 0),

assay_score_cells as (
    select * from ({{ assay.rollup('assay_rate_scores', rates=['value'], **shared) }}) as assay_rates
    union all
    select * from ({{ assay.rollup('assay_mean_scores', means=['value'], **shared) }}) as assay_means
)

select assay_versions.version, score_name as metric, estimator, grain, stratum,
    {%- for key in assay._quoted_names(held.by) %} assay_score_cells.{{ key }},{% endfor %}
    {{ assay._bigint(assay._whole_division('n', 'repeats')) }} as n, {{ assay._double('k') }} / repeats as k,
    point, low, high, effective_n, standard_error, skewness, confidence_level
from {{ versions }} as assay_versions
join assay_score_cells on assay_score_cells.version = assay_versions.scored_as
join (select version as trained, max(repeat) + 1 as repeats from {{ scores }} group by 1) as assay_trained on trained = assay_versions.scored_as
where assay_versions.note is null
order by assay_versions.place, {{ assay._sorted_text('score_name') }}, grain <> 'overall', length(grain) - length(replace(grain, ',', '')),
    {{ assay._sorted_text('grain') }}, {{ assay._sorted_text('stratum') }}
{%- endmacro %}
