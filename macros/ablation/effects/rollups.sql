{# The holdout's scores rolled up for every version. A holdout row counts once in n, however many repeats scored it. #}
{% macro _ablation_rollups(scores, versions, holdout, study) -%}
{%- set ablation = study.ablation -%}
{%- set held = assay._holdout_strata(holdout, study) -%}
{%- set keys = assay._quoted_names(held.by) -%}
{%- do assay._refuse_output_clash(held.by | list, ['version', 'score_name'], study.place) -%}
{%- set shared = {'by': held.by, 'unit': 'assay_row', 'strata': study.strata, 'within': ['version', 'score_name']} -%}
{%- do shared.update({'weight': 'assay_weight'} if ablation.weight else {}) -%}
{%- set figures = 'point, low, high, effective_n, standard_error, skewness, confidence_level' -%}
with
-- The rows that are scored.
assay_held as (
    {{ held.sql }}
),

-- The scores of rows. A metric that is only ever 0 or 1 is a rate.
assay_row_scores as {{ assay._not_materialized() }} (
    select version, assay_scores.metric as score_name, value, is_rate, assay_held.*
    from {{ scores }} as assay_scores
    join assay_held on assay_held.assay_row = assay_scores.assay_row
    join (
        select metric, min(case when value in (0, 1) or value is null then 1 else 0 end) as is_rate from {{ scores }} as assay_scores group by 1
    ) as assay_kinds on assay_kinds.metric = assay_scores.metric
    where value is not null{{ " and assay_scores.metric <> 'prediction'" if ablation.metrics }}
),

-- The rates among them.
assay_rate_scores as {{ assay._not_materialized() }} (select * from assay_row_scores where is_rate = 1),

-- The means among them.
assay_mean_scores as {{ assay._not_materialized() }} (select * from assay_row_scores where is_rate = 0),
{% if ablation.metrics %}
{{ assay._prediction_cell_steps(scores, versions, held.by, study) }},
{% endif %}
-- The cells of each version that was trained.
assay_score_cells as (
    select version, score_name, estimator, grain, stratum, {{ (keys + ['']) | join(', ') }}
        {{ assay._bigint(assay._whole_division('n', 'assay_repeats')) }} as n, {{ assay._double('k') }} / assay_repeats as k, {{ figures }}
    from (
        select * from ({{ assay.rollup('assay_rate_scores', rates=['value'], **shared) }}) as assay_rates
        union all
        select * from ({{ assay.rollup('assay_mean_scores', means=['value'], **shared) }}) as assay_means
    ) as assay_pooled
    join (
        select version as assay_version, max(repeat) + 1 as assay_repeats from {{ scores }} as assay_scores group by 1
    ) as assay_trained on assay_version = version
    {%- if ablation.metrics %}
    union all
    select version, score_name, estimator, grain, stratum, {{ (keys + ['']) | join(', ') }}n, null, {{ figures }}
    from assay_prediction_cells
    {%- endif %}
)

select assay_versions.version, score_name as metric, estimator, grain, stratum,
    {%- for key in keys %} assay_score_cells.{{ key }},{% endfor %}
    n, k, {{ figures }}
from {{ versions }} as assay_versions
join assay_score_cells on assay_score_cells.version = assay_versions.scored_as
where assay_versions.note is null
order by assay_versions.place, {{ assay._sorted_text('score_name') }}, grain <> 'overall', length(grain) - length(replace(grain, ',', '')),
    {{ assay._sorted_text('grain') }}, {{ assay._sorted_text('stratum') }}
{%- endmacro %}


{# CTEs that end in assay_prediction_cells: `performance` of each evaluation, with every figure averaged over the repeats.
   One key, named version, numbers the evaluations. #}
{% macro _prediction_cell_steps(scores, versions, by, study) -%}
{%- set ablation = study.ablation -%}
{%- set keys = assay._quoted_names(by) -%}
{%- set sets = [] -%}
{%- for grain in assay._grains(assay._strata(by, study.place)) %}{% do sets.append(['version'] + grain) %}{% endfor -%}
{%- set reading = {} -%}
{%- for measure in ablation.metrics | map(attribute='measure') | unique -%}
    {%- do reading.setdefault('assay_class' if assay._performance_metrics()[measure].of == 'class' else 'value', []).append(measure) -%}
{%- endfor -%}
{{ assay._predicted_class_steps(scores, study) }},

-- The predictions beside what they predict. Where no class is named, a chance on the right side of one half stands for it.
assay_evaluated as {{ assay._not_materialized() }} (
    select place * 1000 + repeat as assay_evaluation, value, assay_held.*,
        coalesce(label, case when value >= {{ assay._literal(ablation.threshold) }} then '0.75' when value is not null then '0.25' end) as assay_class
    from assay_labelled_scores
    join assay_held on assay_held.assay_row = assay_labelled_scores.assay_row
    join {{ versions }} as assay_versions on assay_versions.version = assay_labelled_scores.version
),

-- The metrics of each evaluation in each cell.
assay_measured as (
    {%- for predicted, measures in reading.items() %}
    {{ 'union all\n    ' if not loop.first }}select * from (
        {{ assay.performance('assay_evaluated', 'assay_actual_label', predicted, measures, by=dict({'version': 'assay_evaluation'}, **by),
            positive=ablation.positive, weight='assay_weight' if ablation.weight else none,
            unit='assay_group' if assay._holdout_groups(study) else none, sets=sets) }}
    ) as assay_performance
    {%- endfor %}
),

-- Their means over the repeats, under the names and signs of the study. Only a metric under its own name keeps its bounds.
assay_prediction_cells as (
    select assay_versions.version, assay_name as score_name,
        case when assay_sign < 0 or (metric = 'r2' and assay_name <> 'r2') then 'skew_t' else estimator end as estimator,
        case when grain = 'version' then 'overall' else substr(grain, {{ 'version, ' | length + 1 }}) end as grain,
        {%- set values = [] %}
        {%- for key in keys %}{% do values.append('assay_cells.' ~ key) %}{% endfor %}
        {{ assay._stratum_label(by | list, values) }} as stratum,
        {{ (values + ['']) | join(', ') }}n, point * assay_sign as point,
        case when assay_sign > 0 then low else -high end as low, case when assay_sign > 0 then high else -low end as high,
        effective_n, standard_error, case when assay_sign > 0 then skewness else coalesce(-skewness, 0) end as skewness, confidence_level
    from (
        select {{ assay._whole_division(assay._bigint('version'), 1000) }} as assay_place, metric, estimator, grain, {{ (keys + ['']) | join(', ') }}max(n) as n
            {%- for figure in ['point', 'low', 'high', 'effective_n', 'standard_error', 'skewness'] %},
            avg({{ figure }}) as {{ figure }}
            {%- endfor %},
            max(confidence_level) as confidence_level
        from assay_measured
        group by {{ range(1, keys | length + 5) | join(', ') }}
    ) as assay_cells
    join (select place as assay_number, version from {{ versions }} as assay_all) as assay_versions on assay_number = assay_place
    join {{ assay._asked_metrics(study) }} on assay_measure = metric
)
{%- endmacro %}
