{# CTEs that read the source of `performance`, and number its cells:

   assay_cell_names   assay_cell, assay_grain_number and the keys as shown
   assay_cell_map     the keys' raw values, with a row for each assay_cell that holds them
   assay_reading      one row, with assay_positive, and assay_is_score: whether predictions are held against the threshold

   Rows are first counted by their keys, their actual class and what matters of a prediction to the metrics of classes.
   That is all that those metrics need, so they cost one pass over the table. #}
{% macro _performance_inputs(request) -%}
{%- set keys = assay._numbered('assay_key', request.by) -%}
{%- set units = assay._numbered('assay_unit', request.unit) -%}
{%- set families, actual, predicted = request.families, request.actual, request.predicted -%}
{%- set has_classes = families | reject('eq', 'numbers') | list -%}
{%- set as_number = has_classes != ['classes'] or 'numbers' in families -%}
{%- set kind = (predicted.type or {}).get('kind') -%}
{%- set threshold = assay._literal(request.threshold) -%}
-- The keys and the values of each row.
assay_predictions as {{ assay._not_materialized() }} (
    select
        {%- for key in request.by %}
        {{ key.sql }} as {{ keys[loop.index0] }},
        {%- endfor %}
        {%- for column in request.unit %}
        {{ assay._present(column, 'unit', types=request.types) }} as {{ units[loop.index0] }},
        {%- endfor %}
        {%- if has_classes %}
        {{ actual.sql }} as assay_actual_value,
        {{ predicted.sql }} as assay_predicted_value,
        {%- endif %}
        {%- if 'numbers' in families %}
        {{ assay._finite_value(actual, 'actual value', 60) }} as assay_actual,
        {%- endif %}
        {%- if as_number or kind in ['float', 'decimal', 'integer'] %}
        {{ assay._finite_value(predicted, 'prediction', 60) }} as assay_predicted,
        {%- else %}
        {{ assay._spelled_number(assay._as_text(predicted.sql, predicted.type)) }} as assay_predicted,
        {%- endif %}
        {{ request.weight or assay._double(1) }} as assay_weight
    from {{ request.source }}
),

-- Equal rows counted together. A prediction with a fraction is a score, of which only its side of the threshold is kept.
assay_counts as {{ assay._materialized() }} (
    {%- set grouped = keys + (['assay_actual_value'] if has_classes else []) + (units if 'classes' in families else []) %}
    {%- set is_fraction = 'assay_predicted <> floor(assay_predicted)' %}
    select {% for column in grouped %}{{ column }}, {% endfor %}
        {%- if 'classes' in families %}
        case when not coalesce({{ is_fraction }}, false) then assay_predicted_value end as assay_predicted_value,
        assay_predicted >= {{ threshold }} as assay_is_over,
        min(assay_predicted) as assay_predicted, max(case when {{ is_fraction }} then 1 else 0 end) as assay_has_fraction,
        sum(assay_weight) as assay_weight, sum({{ assay._power('assay_weight', 2) }}) as assay_squared_weight,
        {%- endif %}
        count(*) as assay_copies
    from assay_predictions
    {%- set positions = range(1, grouped | length + (3 if 'classes' in families else 1)) | join(', ') %}
    {{ 'group by ' ~ positions if positions }}
),

{{ assay._numbered_cells('assay_counts', request.by, request.grains) }}
{%- if has_classes %},

-- The classes as text.
assay_labelled as (
    select *,
        {%- if 'classes' in families %}
        {{ assay._as_text('assay_predicted_value', predicted.type) }} as assay_said_label,
        {%- endif %}
        {{ assay._as_text('assay_actual_value', actual.type) }} as assay_actual_label
    from assay_counts
),

{{ assay._prediction_reading(request) }}
{%- endif %}
{%- endmacro %}


{# A predicted class that is true or false matches an actual 1 or 0, and the other way round. #}
{% macro _prediction_reading(request) -%}
{%- set has_labels = 'classes' in request.families -%}
{%- if has_labels -%}
-- What the predictions are, and whether any is one of the actual classes.
assay_survey as (
    select count(distinct assay_actual_label) as assay_classes, count(distinct assay_said_label) as assay_said_classes,
        max(assay_has_fraction) as assay_has_fraction, count(assay_predicted) as assay_numbers,
        count(case when assay_said_label not in ('0', '1') then 1 end) as assay_not_bits,
        count(case when assay_actual_label in ('true', 'false') then 1 end) > 0 as assay_is_boolean,
        count(distinct {{ assay._class_name('assay_actual_label') }}) + count(distinct {{ assay._class_name('assay_said_label') }}) as assay_apart
    from assay_labelled
),

-- The classes of both sides together.
assay_all_classes as (
    select count(distinct {{ assay._class_name('case when assay_side = 1 then assay_actual_label else assay_said_label end') }}) as assay_together
    from assay_labelled
    cross join (values (1), (2)) as assay_sides (assay_side)
),

{% endif -%}
-- The positive class, and how the predictions are read.
assay_reading as {{ assay._materialized() }} (
    select assay_positive
    {%- if has_labels %}, assay_is_boolean,
        case when assay_has_fraction = 1{{ ' or assay_numbers > 0' if request.threshold != 0.5 }} then 1
            {%- if (request.predicted.type or {}).get('kind') != 'text' %}
            when assay_classes = 2 and assay_together > 4 and assay_numbers > 0
            then {{ assay._fail(['there are two actual classes and many predicted ones. If the predictions are scores, give a threshold; '
                ~ 'if they are classes, give them as text.']) }}
            {%- endif %}
            when assay_together < assay_apart or assay_classes = 0 or assay_said_classes = 0 then 0
            when assay_not_bits = 0 and assay_positive is not null then 1
            when assay_together = 2 then 0
            else {{ assay._fail(['no prediction is one of the actual classes. Give classes written as the actual ones are, '
                ~ 'or chances of the positive class, or scores with a threshold.']) }} end = 1 as assay_is_score
    {%- endif %}
    from (
        {{ assay._positive_class('assay_labelled', request.positive) }}
    ) as assay_chosen
    {%- if has_labels %}
    cross join assay_survey
    cross join assay_all_classes
    {%- endif %}
)
{%- endmacro %}


{% macro _class_name(label) -%}
    case {{ label }} when 'true' then '1' when 'false' then '0'
            else {{ label }} end
{%- endmacro %}


{# CTEs that end in assay_FAMILY_rows, the input of _performance_slopes: a row of the source, or assay_copies equal ones, once for each
   cell that holds it. assay_typical_weight is the root mean square of the copies' weights. #}
{% macro _performance_rows(request, family) -%}
{%- set keys = assay._numbered('assay_key', request.by) -%}
{%- set carried = assay._numbered('assay_unit', request.unit) + ['assay_weight'] -%}
{%- set read = assay._family_columns(family, request.families[family], request.threshold) -%}
-- The predictions, as the metrics of {{ family }} take them.
assay_{{ family }}_inputs as (
    select {{ (keys + carried) | join(', ') }},
    {%- if family == 'classes' %} assay_copies, sqrt(assay_squared_weight / assay_copies) as assay_typical_weight,
        assay_positive, assay_actual_label, case when assay_is_score then assay_predicted end as assay_predicted,
        case when assay_is_score then null
            when assay_is_boolean then case assay_said_label when '1' then 'true' when '0' then 'false' else assay_said_label end
            else {{ assay._class_name('assay_said_label') }} end as assay_predicted_label
    from assay_labelled
    {%- else %} 1 as assay_copies, assay_weight as assay_typical_weight, assay_predicted,
        {%- if family == 'numbers' %} assay_actual
        {%- else %} assay_positive,
        {{ assay._as_text('assay_actual_value', request.actual.type) }} as assay_actual_label
        {%- endif %}
    from assay_predictions
    {%- endif %}
    {%- if family != 'numbers' %}
    cross join assay_reading
    {%- endif %}
),

-- What those metrics read of each row.
assay_{{ family }}_values as (
    select {{ (keys + carried) | join(', ') }}, assay_copies, assay_typical_weight
        {%- for name, sql in read.columns.items() %},
        {{ sql }} as {{ name }}
        {%- endfor %}
    from assay_{{ family }}_inputs
    where {{ read.condition }}{{ assay._computed_once() }}
),

-- Each row once for every cell that holds it.
assay_{{ family }}_rows as {{ assay._not_materialized() if family != 'classes' }} (
    select assay_cell, {{ (carried + ['assay_copies', 'assay_typical_weight'] + read.columns | list) | join(', ') }}
    from assay_{{ family }}_values as assay_own
    join assay_cell_map on true
        {%- for key in keys %}
        and {{ assay._equal_or_null('assay_own.' ~ key, 'assay_cell_map.' ~ key) }}
        {%- endfor %}
)
{%- endmacro %}


{# The CTEs assay_cell_map and assay_cell_names, from the raw keys in `counts`. Work on every row then goes by one integer. #}
{% macro _numbered_cells(counts, by, grains) -%}
{%- set keys = assay._numbered('assay_key', by) -%}
{%- set raw = assay._numbered('assay_raw', by) -%}
-- The combinations of keys that occur.
assay_finest as (
    select {% for key in keys %}{{ key }}, {{ key }} as {{ raw[loop.index0] }}, {% endfor %}count(*) as assay_kinds
    from {{ counts }}
    {{ 'group by ' ~ keys | join(', ') if keys }}
),

{{ assay._rolling_up('assay_finest', by, ['assay_kinds'], grains, parts=raw, summed=false) }},

-- A number for each cell.
assay_cell_numbers as {{ assay._materialized() }} (
    select *, dense_rank() over (order by {{ (['assay_grain_number'] + keys) | join(', ') }}) as assay_cell
    from assay_rolled_up
),

-- The cells that hold each combination.
assay_cell_map as (
    select assay_cell{% for key in keys %}, {{ raw[loop.index0] }} as {{ key }}{% endfor %}
    from assay_cell_numbers
    where assay_kinds is not null
),

-- The name of each cell.
assay_cell_names as (
    select distinct {{ (['assay_cell', 'assay_grain_number'] + keys) | join(', ') }}
    from assay_cell_numbers
)
{%- endmacro %}
