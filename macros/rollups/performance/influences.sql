{# CTEs that end in assay_FAMILY_slopes: the rows of the CTE `rows`, with assay_row_count (the rows of their cell) and, for each of
   `formulas`, assay_point_NAME (NULL where the cell does not define it), assay_slope_NAME and assay_reach_NAME. A row's reach
   times its weight is its share of the metric's denominator.

   `rows` has the columns `cell`, assay_weight and those of _family_columns. Equal rows may come as one, with their weights added. #}
{% macro _performance_slopes(family, formulas, rows, cell) -%}
{%- set step = 'assay_' ~ family -%}
{%- set names = formulas | map(attribute='name') | list -%}
{%- set totals = {'assay_row_count': 'count(*)'} -%}
{%- for formula in formulas -%}
    {%- do totals.update({'assay_top_' ~ formula.name: 'sum(assay_weight * ' ~ formula.top ~ ')',
        'assay_bottom_' ~ formula.name: 'sum(assay_weight * ' ~ formula.bottom ~ ')'}) -%}
{%- endfor -%}
{%- set context = assay._class_context(rows, cell) if formulas | selectattr('per_class') | list
    else assay._rank_context(rows, cell, 'average_precision' in names) if family == 'ranks'
    else assay._spread_context(rows, cell) if 'r2' in names else '' -%}
{%- if context %}{{ context }},

{% endif -%}
-- Each row with the totals of its cell.
{{ step }}_totals as {{ assay._not_materialized() }} (
    {{ assay._with_group_values(step ~ '_context' if context else rows, cell, totals) }}
),

-- Each metric, and how much each row moves it.
{{ step }}_slopes as (
    select *
        {%- for formula in formulas %}
        {%- set bottom = 'nullif(assay_bottom_' ~ formula.name ~ ', 0)' %}
        {%- set ratio = '(assay_top_' ~ formula.name ~ ' / ' ~ bottom ~ ')' %}
        {%- set gain = '' if formula.gain == '1' else formula.gain | replace('RATIO', ratio) ~ '\n            * ' %},
        {{ formula.point | replace('RATIO', ratio) }} as assay_point_{{ formula.name }},
        {{ gain }}({{ formula.residual | replace('RATIO', ratio) }})
            / {{ bottom }} as assay_slope_{{ formula.name }},
        {{ gain }}{{ formula.bottom }} / {{ bottom }} as assay_reach_{{ formula.name }}
        {%- endfor %}
    from {{ step }}_totals
)
{%- endmacro %}


{# What a family reads of a row that has assay_actual, assay_actual_label, assay_predicted, assay_predicted_label and assay_positive,
   as {columns: a mapping from names to SQL, condition: whether the row counts}. #}
{% macro _family_columns(family, formulas, threshold) %}
    {% set unknown = assay._fail(['the positive class is not known, since the actual values are not two classes. '
        ~ 'Name it as positive, or use accuracy, balanced_accuracy or macro_f1 on predicted classes.']) %}
    {% set is_positive = 'case when assay_actual_label = assay_positive then 1 when assay_positive is not null then 0\n            else ' ~ unknown ~ ' end' %}
    {% set over_threshold = 'case when assay_predicted >= ' ~ assay._literal(threshold) ~ ' then 1 else 0 end' %}
    {% set columns = {} %}
    {% if family == 'classes' %}
        {% do columns.update({
            'assay_true_class': 'case when assay_predicted_label is not null then assay_actual_label\n            else '
                ~ assay._text(is_positive) ~ ' end',
            'assay_said_class': 'coalesce(assay_predicted_label, ' ~ assay._text(over_threshold) ~ ')',
            'assay_hit': 'case when assay_predicted_label = assay_actual_label then 1 when assay_predicted_label is not null then 0\n            when '
                ~ over_threshold ~ '\n            = ' ~ is_positive ~ ' then 1 else 0 end'}) %}
        {% if formulas | selectattr('needs_positive') | list %}
            {% do columns.update({'assay_is': is_positive,
                'assay_said': 'case when assay_predicted_label = assay_positive then 1 when assay_predicted_label is not null then 0\n            else '
                    ~ over_threshold ~ ' end'}) %}
        {% endif %}
        {% set condition = 'assay_actual_label is not null and (assay_predicted is not null or assay_predicted_label is not null)' %}
    {% elif family == 'numbers' %}
        {% do columns.update({'assay_target': 'assay_actual', 'assay_error': 'assay_predicted - assay_actual'}) %}
        {% set condition = 'assay_actual is not null and assay_predicted is not null' %}
    {% else %}
        {% set no_chance = assay._fail(['log_loss and brier take chances from 0 to 1, and a prediction is ', 'assay_predicted',
            '. Give the chance of the positive class, or use auc.']) %}
        {% do columns.update({'assay_is': is_positive, 'assay_score': 'assay_predicted'} if family == 'ranks' else {
            'assay_chance': 'case when assay_predicted not between 0 and 1\n            then ' ~ no_chance ~ '\n            when ' ~ is_positive
                ~ ' = 1\n            then assay_predicted else 1 - assay_predicted end'}) %}
        {% set condition = 'assay_actual_label is not null and assay_predicted is not null' %}
    {% endif %}
    {% do return({'columns': columns, 'condition': condition}) %}
{% endmacro %}


{% macro _class_context(rows, cell) -%}
{%- set keys = cell | join(', ') -%}
-- The weight that each class has, is given, and is given rightly.
assay_class_weights as (
    select {{ keys }}, assay_class, sum(assay_had) as assay_had, sum(assay_had + assay_given) as assay_both, sum(assay_right) as assay_right
    from (
        select {{ keys }}, assay_true_class as assay_class, assay_weight as assay_had, 0 as assay_given, assay_weight * assay_hit as assay_right
        from {{ rows }}
        union all
        select {{ keys }}, assay_said_class, 0, assay_weight, 0
        from {{ rows }}
    ) as assay_sides
    group by {{ keys }}, assay_class
),

-- Each row with the figures of its actual class and of its predicted class.
assay_classes_context as (
    select assay_own.*,
        coalesce(1 / nullif(assay_true.assay_had, 0), 0) as assay_per_actual,
        coalesce(assay_true.assay_right / nullif(assay_true.assay_had, 0), 0) as assay_class_recall
        {%- for side, alias in [('true', 'assay_true'), ('said', 'assay_guess')] %},
        coalesce(1 / nullif({{ alias }}.assay_both, 0), 0) as assay_per_{{ side }},
        coalesce(2 * {{ alias }}.assay_right / nullif({{ alias }}.assay_both, 0), 0) as assay_{{ side }}_f1
        {%- endfor %}
    from {{ rows }} as assay_own
    {%- for side, alias in [('true', 'assay_true'), ('said', 'assay_guess')] %}
    left join assay_class_weights as {{ alias }} on {{ alias }}.assay_class = assay_own.assay_{{ side }}_class
        {%- for column in cell %}
        and {{ assay._equal_or_null(alias ~ '.' ~ column, 'assay_own.' ~ column) }}
        {%- endfor %}
    {%- endfor %}
)
{%- endmacro %}


{# A running sum starts at an end of the cell: PostgreSQL and Spark add up one that ends there anew for each row. #}
{% macro _rank_context(rows, cell, with_precision) -%}
{%- set partition = 'partition by ' ~ cell | join(', ') -%}
{%- set frames = {'_above': '', '_tied': ' range between current row and current row', '': ' rows between unbounded preceding and unbounded following'} -%}
-- The weight of each class that scores at least as high as the row, that ties with it, and that the whole cell has.
assay_from_above as (
    select *
        {%- for side, weight in [('positives', 'assay_is'), ('negatives', '(1 - assay_is)')] %}
        {%- for name, frame in frames.items() %},
        sum(assay_weight * {{ weight }}) over ({{ partition }}
            order by assay_score desc{{ frame }}) as assay_{{ side }}{{ name }}
        {%- endfor %}
        {%- endfor %}
    from {{ rows }}
),

-- The rows of the other class that the row is rightly ranked against. A tie counts as half.
assay_ranks_context as (
    select *,
        case when assay_is = 1 then assay_negatives else assay_positives end as assay_opposed,
        case when assay_is = 1 then assay_negatives - assay_negatives_above + assay_negatives_tied / 2
            else assay_positives_above - assay_positives_tied / 2 end as assay_beaten
        {%- if with_precision %}
        {%- set above = 'nullif(assay_positives_above + assay_negatives_above, 0)' %},
        coalesce(assay_positives_above / {{ above }}, 0) as assay_precision,
        coalesce(sum(assay_weight * assay_is / {{ above }}) over assay_upwards, 0) as assay_lift,
        coalesce(sum(assay_weight * assay_is * assay_positives_above
            / power({{ above }}, 2)) over assay_upwards, 0) as assay_dilution
        {%- endif %}
    from assay_from_above
    {%- if with_precision %}
    window assay_upwards as ({{ partition }} order by assay_score)
    {%- endif %}
)
{%- endmacro %}


{% macro _spread_context(rows, cell) -%}
{%- set counted = '(case when assay_weight > 0 then assay_target end)' -%}
-- Each row with the mean and the range of the actual values in its cell.
assay_target_means as {{ assay._not_materialized() }} (
    {{ assay._with_group_values(rows, cell, {'assay_target_total': 'sum(assay_weight * assay_target)', 'assay_weight_total': 'sum(assay_weight)',
        'assay_lowest': 'min' ~ counted, 'assay_highest': 'max' ~ counted}) }}
),

-- The squared distance from that mean. Equal values have none, however their mean is rounded.
assay_numbers_context as (
    select *, case when assay_lowest < assay_highest
        then {{ assay._power('assay_target - assay_target_total / assay_weight_total', 2) }}
        else 0 end as assay_spread
    from assay_target_means
)
{%- endmacro %}
