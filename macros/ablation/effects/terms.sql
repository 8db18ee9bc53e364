{# What the statistics read of the holdout, beside assay_row: the `sql` that selects it, and `by` for its strata's columns.
   Where Python has stored that select, `holdout_is_stored` says so. #}
{% macro _holdout_strata(holdout, study) %}
    {% set ablation = study.ablation %}
    {% set columns, by = {}, {} %}
    {% for stratum in assay._strata(ablation.by, study.place) %}
        {% do columns.update({'assay_by_' ~ loop.index: stratum.sql}) %}
        {% do by.update({stratum.name: 'assay_by_' ~ loop.index}) %}
    {% endfor %}
    {% if ablation.metrics %}
        {% do columns.update(assay_actual_label=assay._as_text(assay._identifier(ablation.target))) %}
    {% endif %}
    {% if ablation.metrics or ablation.weight %}
        {% do columns.update(assay_weight=assay._weight_value(ablation.weight) if ablation.weight else assay._double(1)) %}
    {% endif %}
    {% set groups = assay._holdout_groups(study) %}
    {% if groups %}
        {% do columns.update(assay_group='dense_rank() over (order by ' ~ assay._quoted_names(groups) | join(', ') ~ ')') %}
    {% endif %}
    {% set selected = ['assay_row'] %}
    {% for name, sql in columns.items() %}
        {% do selected.append(name if ablation.get('holdout_is_stored') else sql ~ ' as ' ~ name) %}
    {% endfor %}
    {% do return({'sql': 'select ' ~ selected | join(',\n        ') ~ '\n    from ' ~ holdout, 'by': by}) %}
{% endmacro %}


{# The columns whose groups the holdout keeps whole. #}
{% macro _holdout_groups(study) %}
    {% set groups = assay._columns((study.ablation.holdout or {}).get('group'), study.place, 'holdout.group') %}
    {# Copies of a row are one piece of evidence, however many they are. A name with a dot may be a field of a struct. #}
    {% if not groups and study.ablation.holdout_kind in ['share', 'folds', 'latest'] %}
        {% for check in study.checks if check.kind == 'unique' and check.unique | length > 1 and not check.where and '.' not in check.unique | join %}
            {% do return(check.unique) %}
        {% endfor %}
    {% endif %}
    {% do return(groups) %}
{% endmacro %}


{# Whether a score is one of the study's own, and not from the other holdouts that only confirm a verdict. #}
{% macro _is_own_score(study) %}
    {% do return('fold is null' if study.ablation.holdout_kind == 'share' else 'true') %}
{% endmacro %}


{# CTEs that end in assay_terms: version, repeat, metric, assay_row, fold, assay_scope and value, whose mean is a score.
   Where the study has a holdout, they begin with assay_held, the select of _holdout_strata.

   A bare number or a row score is its own term, in every cell, and has the scope 0. The term of a prediction or of a weighted
   score depends on the other rows of its cell, so there is one for each grain, and the scope is that grain's number.
   `cells` is none for the holdout as a whole, true for the cells of `by`, or a CTE of assay_row and assay_grain_number. #}
{% macro _term_steps(scores, holdout, study, cells=none) -%}
{%- set ablation = study.ablation -%}
{%- set is_given = assay._is_own_score(study) ~ ' and value is not null' ~ (" and metric <> 'prediction'" if ablation.metrics else '') -%}
{%- if holdout and ablation.holdout_kind %}
{%- set held = assay._holdout_strata(holdout, study) %}
-- The rows that are scored.
assay_held as (
    {{ held.sql }}
),
{% endif %}
{%- if ablation.metrics or ablation.weight %}
-- Each of them once for each grain, with the number of its cell.
assay_outcomes as {{ assay._materialized() }} (
    {%- set carried = 'assay_held.assay_row, assay_weight' ~ (', assay_actual_label' if ablation.metrics else '') %}
    {%- if cells is string %}
    select {{ carried }}, assay_grain_number as assay_scope, 1 as assay_cell
    from assay_held
    join {{ cells }} on {{ cells }}.assay_row = assay_held.assay_row
    {%- else %}
    {%- for grain in assay._grains(assay._strata(held.by if cells else {}, study.place)) %}
    {{ 'union all\n    ' if not loop.first -}}
    select {{ carried }}, {{ loop.index }} as assay_scope, {% if grain %}dense_rank() over (order by
        {%- for name in grain %}
        {{ assay._sorted_text(assay._as_text(held.by[name])) }}{{ ',' if not loop.last }}
        {%- endfor %}){% else %}{{ assay._bigint(1) }}{% endif %} as assay_cell
    from assay_held
    {%- endfor %}
    {%- endif %}
),
{% endif %}
{%- if ablation.metrics %}
{{ assay._prediction_steps(scores, study) }},
{% endif %}
{%- if ablation.weight %}
{%- set cell = 'over (partition by version, repeat, metric, assay_scope, assay_cell)' %}
-- Row scores, with the weighted mean of their cell and their own weight beside its mean weight.
assay_weighted as {{ assay._materialized() }} (
    select version, repeat, metric, assay_scores.assay_row, assay_scope, value,
        sum(assay_weight * value) {{ cell }}
            / nullif(sum(assay_weight) {{ cell }}, 0) as assay_mean,
        assay_weight / nullif(avg(assay_weight) {{ cell }}, 0) as assay_share
    from {{ scores }} as assay_scores
    join assay_outcomes on assay_outcomes.assay_row = assay_scores.assay_row
    where {{ is_given }}
),
{% endif %}
-- Values whose plain mean is the score of a version in a repeat.
assay_terms as {{ assay._not_materialized() }} (
    select version, repeat, metric, assay_row, case when assay_row is null then fold end as fold, 0 as assay_scope, value
    from {{ scores }} as assay_scores
    where {{ is_given }}{{ ' and assay_row is null' if ablation.weight }}
    {%- if ablation.weight %}
    union all
    select version, repeat, metric, assay_row, null, assay_scope, assay_mean + assay_share * (value - assay_mean)
    from assay_weighted
    where assay_mean is not null
    {%- endif %}
    {%- if ablation.metrics %}
    union all
    select version, repeat, assay_name, assay_row, null, assay_scope, assay_sign * value
    from assay_prediction_terms
    join {{ assay._asked_metrics(study) }} on assay_measure = metric
    {%- endif %}
)
{%- endmacro %}


{# The metric on which decisions are made, or none where the study names none. #}
{% macro _primary_metric(study) %}
    {% do return(study.ablation.metric or (study.ablation.metrics | map(attribute='name') | list or [none])[0]) %}
{% endmacro %}
