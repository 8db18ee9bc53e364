{# One term per row and metric: the columns `within` (SQL names), assay_row, metric and value. In each group the plain mean of the
   terms is the weighted metric, and their variance over their number is its variance, to first order. A metric that a group does
   not define has no rows there.

   `relation` has `within`, assay_row, assay_actual and assay_predicted (doubles), assay_actual_label and assay_predicted_label
   (text), and assay_weight. A predicted label counts before the threshold. `positive` is SQL for the label of the positive class. #}
{% macro _performance_terms(relation, metrics, within, positive, threshold) -%}
{%- set cell = assay._numbered('assay_cell', within or [1]) -%}
{%- set families = assay._performance_families(metrics) -%}
with
-- The predictions, with the label of the positive class.
assay_term_inputs as {{ assay._not_materialized() }} (
    select {% for column in within or [assay._bigint(0)] %}{{ column }} as {{ cell[loop.index0] }}, {% endfor %}assay_row,
        assay_actual, assay_actual_label, assay_predicted, assay_predicted_label, {{ assay._double('assay_weight') }} as assay_weight,
        {{ assay._text(positive or 'null') }} as assay_positive
    from {{ relation }}
)
{%- for family, formulas in families.items() %}
{%- set read = assay._family_columns(family, formulas, threshold) %},

-- What the metrics of {{ family }} read of each row.
assay_{{ family }}_rows as (
    select {{ cell | join(', ') }}, assay_row, assay_weight
        {%- for name, sql in read.columns.items() %},
        {{ sql }} as {{ name }}
        {%- endfor %}
    from assay_term_inputs
    where {{ read.condition }}
),

{{ assay._performance_slopes(family, formulas, 'assay_' ~ family ~ '_rows', cell) }}
{%- endfor %}
{% for family, formulas in families.items() %}
{{ 'union all\n' if not loop.first -}}
select {% for column in within %}{{ cell[loop.index0] }} as {{ column }}, {% endfor %}assay_row, metric, value
from (
    select {{ cell | join(', ') }}, assay_row, metric, case assay_metric_number
        {%- for formula in formulas %}
        when {{ loop.index }} then assay_point_{{ formula.name }} + assay_row_count * assay_weight * assay_slope_{{ formula.name }}
        {%- endfor %}
        end as value
    from assay_{{ family }}_slopes
    cross join (values {% for formula in formulas %}({{ loop.index }}, '{{ formula.name }}'){{ ', ' if not loop.last }}{% endfor %})
        as assay_metrics (assay_metric_number, metric)
) as assay_{{ family }}_terms
where value is not null
{%- endfor %}
{%- endmacro %}


{# One row with assay_positive, the label of the positive class among the assay_actual_label of `relation`: the given one, or else
   true, 1, or the greater of two. It is NULL where none is given and there are more classes than two. #}
{% macro _positive_class(relation, positive) -%}
{%- set given = none if positive is none else assay._value_text(positive) -%}
{%- set twin = {'true': '1', '1': 'true', 'false': '0', '0': 'false'}.get(given, given) -%}
select
    {%- if given is none %} case
        when count(*) > 2 then null
        when count(*) = 1 then case when max(assay_label) in ('true', 'false') then 'true' when max(assay_label) in ('0', '1') then '1' end
        when count(assay_number) = 2 and min(assay_number) < max(assay_number)
            then max(case when assay_number = assay_greatest then assay_label end)
        else max({{ assay._sorted_text('assay_label') }}) end
    {%- else %} coalesce(
        max(case when assay_label = {{ assay._literal(given) }} then assay_label end),
        max(case when assay_label = {{ assay._literal(twin) }} then assay_label end),
        case when count(*) > 1 then {{ assay._text(assay._fail(['no actual value is the positive class ' ~ assay._shown(positive)
            ~ '. Name one that there is, such as ', 'max(assay_label)', '.'])) }}
        else {{ assay._literal(given) }} end)
    {%- endif %} as assay_positive
from (
    select assay_label, {{ assay._spelled_number('assay_label') }} as assay_number,
        max({{ assay._spelled_number('assay_label') }}) over () as assay_greatest
    from (select distinct assay_actual_label as assay_label from {{ relation }} where assay_actual_label is not null) as assay_labels
) as assay_classes
{%- endmacro %}
