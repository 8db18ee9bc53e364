{# A user's table of results in the one shape that the other macros read. `columns` are its own, by their lower-case names, and `row`
   is SQL for assay_row. A table of predictions may have `prediction` and `predicted_class` in place of `metric` and `value`. #}
{% macro _given_results(relation, columns, row, study) -%}
{%- set sql = {} -%}
{%- for name, column in columns.items() -%}
    {%- do sql.update({name | lower: 'assay_results.' ~ assay._identifier(name)}) -%}
    {%- do sql.update(is_class=true) if name | lower == 'prediction' and column.kind == 'text' -%}
    {%- do sql.update(prediction='case when ' ~ sql.prediction ~ ' then 1 when not ' ~ sql.prediction ~ ' then 0 end')
        if name | lower == 'prediction' and column.kind == 'boolean' -%}
{%- endfor -%}
{%- set predicts = study.ablation.metrics and 'prediction' in sql -%}
{%- set label = sql.get('predicted_class', sql.prediction if predicts and 'is_class' in sql else sql.get('label') if study.ablation.metrics else none) -%}
select {{ assay._text(sql.plan_id) }} as plan_id, {{ assay._text(sql.version) }} as version,
    {%- for name in ['repeat', 'fold'] %}
    {{ assay._bigint('case when ' ~ sql[name] ~ ' = floor(' ~ sql[name] ~ ') then ' ~ sql[name] ~ ' when ' ~ sql[name] ~ ' is not null then -1 end'
        if name in sql and not (name == 'fold' and name in study.key | map('lower')) else 'null') }} as {{ name }},
    {%- endfor %}
    {{ assay._text("'prediction'" if predicts else sql.metric) }} as metric, {{ row }} as assay_row,
    {{ assay._double(sql.value if not predicts else 'null' if 'is_class' in sql else sql.prediction) }} as value,
    {{ assay._as_text(label) if label else assay._text('null') }} as label
from {{ relation }}
{%- endmacro %}


{# The columns that a table of results must have, given the lower-case names of those that it has. #}
{% macro _result_columns(found, study) %}
    {% do return(['plan_id', 'version', 'repeat'] + (['prediction'] if study.ablation.metrics and 'prediction' in found else ['metric', 'value'])) %}
{% endmacro %}


{# The scores in `results`, if they are exactly what the plan asks for: version, repeat, fold, metric, assay_row, value, label.
   assay_row is NULL in a score for the whole holdout. Results for a version that has the same rows as another are passed over.
   A study that `reports_faults` has the further column `fault`, and a row for a fault in place of the failure. #}
{% macro _ablation_scores(results, versions, plan_id, holdout, held_out, study) -%}
-- The results that are needed. The fold of a row score may be left out, as the row tells it.
with assay_given as (
    select plan_id, version, repeat, {{ 'coalesce(assay_results.fold, assay_folds.fold) as ' if study.ablation.folds }}fold,
        metric, assay_results.assay_row, value, label
    from {{ results }} as assay_results
    {%- if study.ablation.folds %}
    left join {{ held_out }} as assay_folds on assay_folds.assay_row = assay_results.assay_row
    {%- endif %}
    where not exists (
        select 1 from {{ versions }} as assay_twins
        where assay_twins.version = assay_results.version and scored_as <> assay_twins.version and note is null)
)

{% set as_text = study.get('reports_faults') -%}
select version, repeat, fold, metric, assay_row, value, label{{ ', ' ~ assay._text('null') ~ ' as fault' if as_text }}
from assay_given
where value is not null or label is not null
union all
select {{ 'null, null, null, null, null, null, null, fault' if as_text else 'version, repeat, fold, metric, null, null, null' }}
from ({{ assay._score_faults('assay_given', versions, plan_id, holdout, held_out, study, as_text=as_text) }}) as assay_faults
{%- endmacro %}
