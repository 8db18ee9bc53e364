{# CTEs from assay_outcomes to assay_prediction_terms. #}
{% macro _prediction_steps(scores, study) -%}
{%- set ablation = study.ablation -%}
{%- set measures = ablation.metrics | map(attribute='measure') | unique | list -%}
{{ assay._predicted_class_steps(scores, study) }},

-- The predictions beside what they predict.
assay_predictions as {{ assay._not_materialized() }} (
    select version, repeat, assay_scope, assay_cell, assay_targets.assay_row, assay_actual, assay_actual_label, assay_weight,
        value as assay_predicted, label as assay_predicted_label, assay_positive
    from assay_labelled_scores
    join (
        select *, {{ assay._spelled_number('assay_actual_label') }} as assay_actual from assay_outcomes where assay_actual_label is not null
    ) as assay_targets on assay_targets.assay_row = assay_labelled_scores.assay_row
    cross join (
        {{ assay._positive_class('assay_held', ablation.positive) }}
    ) as assay_class
),

-- One term for each prediction and metric.
assay_prediction_terms as {{ assay._materialized() }} (
    {{ assay._performance_terms('assay_predictions', measures, ['version', 'repeat', 'assay_scope', 'assay_cell'], 'assay_positive', ablation.threshold) }}
)
{%- endmacro %}


{# CTEs that end in assay_labelled_scores: the predictions, with a label wherever they name a class.
   Whole numbers name classes if the target's classes are numbers: any of many, or exactly the two that there are. #}
{% macro _predicted_class_steps(scores, study) -%}
{%- set reads_classes = [] -%}
{%- for metric in study.ablation.metrics if assay._performance_metrics()[metric.measure].of == 'class' %}{% do reads_classes.append(metric) %}{% endfor -%}
{%- set is_prediction = "metric = 'prediction' and " ~ assay._is_own_score(study) -%}
{%- if reads_classes -%}
-- Whether the numbers that are predicted are classes, and not chances. Some predicted class must be an actual one.
assay_number_kind as {{ assay._materialized() }} (
    select count(case when label is null and (value <> floor(value) or not (n_classes > 2 or value in (first_class, last_class))) then 1 end) = 0
        and max(n_classes) > 0 as assay_names_classes,
        case when count(label) > 0 and count(assay_known) = 0 and max(n_labels) > 1 then {{ assay._fail([
            study.place ~ ': no prediction is a class of the target. One is ', 'max(label)', ', where a class is ', 'max(last_label)',
            '. Give classes written as the target has them, or the chance of the positive one.']) }}
            else max(case when last_label in ('true', 'false') then 1 when last_label in ('0', '1') then 2 else 0 end) end as assay_bit_kind
    from {{ scores }} as assay_scores
    cross join (
        select count(distinct assay_class) as n_classes, min(assay_class) as first_class, max(assay_class) as last_class,
            count(distinct assay_actual_label) as n_labels, max(assay_actual_label) as last_label
        from (select assay_actual_label, {{ assay._spelled_number('assay_actual_label') }} as assay_class from assay_held) as assay_numbered
    ) as assay_classes
    left join (select distinct {{ assay._class_name('assay_actual_label') }} as assay_known from assay_held) as assay_labels
        on assay_known = {{ assay._class_name('label') }}
    where {{ is_prediction }}
),

{% endif -%}
-- The predictions. A class that is true or false matches a target of 1 or 0, and the other way round.
assay_labelled_scores as {{ assay._not_materialized() }} (
    select version, repeat, assay_row, value,
        {% if reads_classes -%}
        case when assay_bit_kind = 1 and label in ('0', '1') then case label when '1' then 'true' else 'false' end
            when assay_bit_kind = 2 and label in ('true', 'false') then case label when 'true' then '1' else '0' end
            when assay_names_classes then coalesce(label, {{ assay._text(assay._bigint('value')) }}) else label end as {% endif %}label
    from {{ scores }} as assay_scores
    {%- if reads_classes %}
    cross join assay_number_kind
    {%- endif %}
    where {{ is_prediction }}
)
{%- endmacro %}


{# A table of the metrics that the study computes: assay_name, assay_measure (the name in `performance`) and assay_sign. #}
{% macro _asked_metrics(study) -%}
    (values
        {%- for metric in study.ablation.metrics %}
        ({{ assay._text(assay._literal(metric.name)) }}, {{ assay._literal(metric.measure) }}, {{ metric.sign }}){{ ',' if not loop.last }}
        {%- endfor %}
    ) as assay_asked (assay_name, assay_measure, assay_sign)
{%- endmacro %}
