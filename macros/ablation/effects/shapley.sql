{# Each check's Shapley value: its share of what removing all their failing rows does to the score.
   The interval adds the noise between repeats, between sampled orders, and between holdout rows, or for bare numbers folds. #}
{% macro _ablation_shapley(scores, versions, holdout, study) -%}
{%- set shapley = study.ablation.shapley -%}
with
{{- assay._term_steps(scores, holdout, study) }},

-- The weight of each set of checks in the gain of each check, for each order.
assay_design as (
    {{ assay._constant_rows({'check_name': 'text', 'walk': 'bigint', 'version': 'text', 'weight': 'double'}, shapley.weights) }}
),

-- A set of checks that removes no row is not in the plan: it is the full table.
assay_weights as (
    select assay_design.check_name, walk, coalesce(scored_as, 'full') as version, sum(weight) as weight
    from assay_design
    left join {{ versions }} as assay_versions on assay_versions.version = assay_design.version and note is null
    group by 1, 2, 3
),

-- What each set gains over the full table, in the repeats that all of them have.
assay_gains as {{ assay._materialized() }} (
    select assay_own.version, assay_own.metric, assay_own.repeat, assay_own.assay_row, assay_own.fold, assay_own.value - assay_full.value as gain
    from assay_terms as assay_own
    join assay_terms as assay_full on assay_full.version = 'full' and assay_full.metric = assay_own.metric
        and assay_full.repeat = assay_own.repeat and {{ assay._equal_or_null('assay_full.assay_row', 'assay_own.assay_row') }}
        and coalesce(assay_full.fold, 0) = coalesce(assay_own.fold, 0)
    where assay_own.version in (select version from assay_weights) and assay_own.repeat < {{ assay._looks(study)[0] }}
),

-- The gain of each check in each order and repeat.
assay_marginals as (
    select check_name, metric, walk, repeat, sum(weight * gain) as marginal
    from assay_weights
    join (select version, metric, repeat, avg(gain) as gain from assay_gains group by 1, 2, 3) as assay_table_gains using (version)
    group by 1, 2, 3, 4
),

-- The same in each scored row, or fold.
assay_row_marginals as (
    select check_name, metric, assay_row, fold, sum(weight * gain) / {{ shapley.weights | map(attribute=1) | max }} as marginal
    from (select check_name, version, sum(weight) as weight from assay_weights group by 1, 2) as assay_summed
    join (select version, metric, assay_row, fold, avg(gain) as gain from assay_gains group by 1, 2, 3, 4) as assay_row_gains using (version)
    group by 1, 2, 3, 4
),
{% for name, source, column in [('repeat', 'assay_marginals', 'repeat'), ('order', 'assay_marginals', 'walk'),
    ('row', 'assay_row_marginals', 'assay_row, fold')] %}
-- The variance from {{ name }}s.
assay_over_{{ name }}s as (
    select check_name, metric, count(*) - 1 as {{ name }}_df,
        {{ 'avg(marginal) as value, var_samp(marginal)' if loop.first else 'coalesce(var_samp(marginal), 0)' }} / count(*) as {{ name }}_variance
    from (select check_name, metric, {{ column }}, avg(marginal) as marginal from {{ source }} group by check_name, metric, {{ column }}) as assay_means
    group by 1, 2
),
{% endfor %}
-- The three together.
assay_errors as {{ assay._materialized() }} (
    select check_name, metric, value, sum(value) over (partition by metric) as joint,
        sqrt(repeat_variance + order_variance + row_variance) as se,
        {{ assay._satterthwaite([['repeat_variance', 'repeat_df'], ['order_variance', 'order_df'], ['row_variance', 'row_df']]) }} as df
    from assay_over_repeats
    join assay_over_orders using (check_name, metric)
    join assay_over_rows using (check_name, metric)
),

-- The margin of a 95% interval.
assay_margins as {{ assay._materialized() }} (
    select *, se * {{ assay._t_quantile('0.05', 'df') }} as margin from assay_errors
)

select check_name, metric, value, value - margin as low, value + margin as high,
    case when abs(joint) > 1e-12 * max(abs(value)) over (partition by metric) then value / joint end as share,
    joint, {{ assay._text(assay._literal(shapley.method)) }} as method
from assay_margins
order by {{ assay._sorted_text('metric') }},
    case check_name
    {%- for name in shapley.names %}
        when {{ assay._literal(name) }} then {{ loop.index }}{% endfor %} end
{%- endmacro %}
