{% macro compare(before, after, key, rates=[], means=[], by=[], confidence=0.95, sets=none) %}
{%- set runs = [] -%}
{%- set key = assay._item_key(key, 'compare') -%}
{%- for source in [before, after] -%}
    {%- set types = assay._column_types(source) -%}
    {%- do runs.append({'source': assay._source(source, 'compare'), 'types': types, 'metrics': assay._rollup_metrics(rates, means, 'compare', types),
        'by': assay._strata(by, 'compare', nan_as_null=true, types=types)}) -%}
{%- endfor -%}
{%- set metrics, by = runs[0].metrics, runs[0].by -%}
{%- do assay._number(confidence, 'compare', 'confidence', above=0, below=1) -%}
{%- set counts = {'n': 'assay_n_1', 'only_before': 'assay_n_4 - assay_k_4', 'only_after': 'assay_k_4',
    'increased': 'assay_k_5', 'decreased': 'assay_n_5 - assay_k_5'} -%}
{%- set outputs = counts | list + ['mean_before', 'mean_after', 'delta', 'low', 'high', 'p', 'p_adjusted', 'rows_before', 'rows_after'] -%}
{%- do assay._refuse_output_clash(by | map(attribute='name') | list, ['metric', 'estimator', 'grain', 'stratum'] + outputs, 'compare') -%}

{%- set ids = assay._numbered('assay_id', key) -%}
{%- set keys = assay._numbered('assay_key', by) -%}
{%- set grains = assay._grouping_sets(sets, by, 'compare') -%}
{%- set item_strata = [] -%}
{%- for stratum in by %}{% do item_strata.append({'name': stratum.name, 'sql': keys[loop.index0], 'type': {'kind': 'text'}}) %}{% endfor -%}

{#- What is summed per cell: the difference, each side of a pair, the side of a lone item, the way a pair moved, and the rows of a pair.
    Differences of rates lie near 0, so their squares need no centre, and the items are then read only once. #}
{%- set has_means = metrics | rejectattr('is_rate') | list | length > 0 -%}
{%- set measures = [
    {'is_rate': not has_means, 'value': 'assay_after - assay_before'},
    {'is_rate': true, 'value': 'case when assay_after is not null then assay_before end'},
    {'is_rate': true, 'value': 'case when assay_before is not null then assay_after end'},
    {'is_rate': true, 'value': 'case when (assay_before is null) = (assay_after is null) then null when assay_before is null then 1 else 0 end'},
    {'is_rate': true, 'value': 'case when assay_after > assay_before then 1 when assay_after < assay_before then 0 end'},
    {'is_rate': true, 'value': 'case when assay_after is not null then assay_rows_before end'},
    {'is_rate': true, 'value': 'case when assay_before is not null then assay_rows_after end'},
] + ([] if has_means else [{'is_rate': true, 'value': assay._power('assay_after - assay_before', 2)}]) -%}
{%- set sides = ['assay_before', 'assay_after', 'assay_rows_before', 'assay_rows_after'] -%}
{%- set deviations = 'greatest(0, assay_m2_1 - ' ~ assay._power('assay_m1_1', 2) ~ ' / nullif(assay_n_1, 0))' -%}
{%- set bonett_price = assay._bonett_price('assay_total', 'assay_squares', 'n', 'assay_z') -%}

with
{%- for run in runs %}
{%- set side = 'after' if loop.last else 'before' %}
-- The rows of the run {{ side }}. Keys that are not integers in both runs are paired as text, so that 7 and 7.0 are one item.
assay_{{ side }}_rows as (
    select
        {%- for column in key %}
        {%- set kinds = [assay._find_column(column, runs[0].types), assay._find_column(column, runs[1].types)] | select | map(attribute='kind') | list %}
        {%- set text = assay._as_text(assay._column(column, run.types), assay._find_column(column, run.types)) %}
        {{ assay._present(column, 'key', none if kinds == ['integer', 'integer'] else text, run.types) }} as {{ ids[loop.index0] }},
        {%- endfor %}
        {%- for stratum in run.by %}
        {{ assay._as_text(stratum.sql, stratum.type) }} as {{ keys[loop.index0] }},
        {%- endfor %}
        {%- for metric in run.metrics %}
        {{ assay._double(metric.value) }} as assay_x_{{ loop.index }}{{ ',' if not loop.last }}
        {%- endfor %}
    from {{ run.source }}
),

-- Its items, with their replicates added up.
assay_{{ side }}_items as (
    select {{ ids | join(', ') }}
        {%- for stratum in by %}
        {%- set value = keys[loop.index0] %},
        {%- if side == 'before' %}
        case when min({{ value }}) < max({{ value }})
            then {{ assay._text(assay._fail(['the key ', assay._key_text(ids),
                ' has several values of ' ~ assay._shown(stratum.name) ~ ' in one run. Add to key what tells those items apart.'])) }}
            else min({{ value }}) end as {{ value }}
        {%- else %}
        min({{ value }}) as {{ value }}
        {%- endif %}
        {%- endfor %}
        {%- for metric in metrics %}
        {%- set i = loop.index %},
        count(assay_x_{{ i }}) as assay_rows_{{ side }}_{{ i }}, sum(assay_x_{{ i }}) / nullif(count(assay_x_{{ i }}), 0) as assay_{{ side }}_{{ i }}
        {%- if not metric.is_rate %},
        max(abs(assay_x_{{ i }})) as assay_largest_{{ side }}_{{ i }}
        {%- endif %}
        {%- endfor %}
    from assay_{{ side }}_rows
    group by {{ ids | join(', ') }}
),
{% endfor %}
-- The items side by side. An item stays in the cell that it had before, if it had one.
-- The same values in another order can average to another last digit, which is no change.
assay_items as {{ assay._materialized() if has_means }} (
    select
        {%- for value in keys %}
        coalesce(assay_old.{{ value }}, assay_new.{{ value }}) as {{ value }},
        {%- endfor %}
        {%- for metric in metrics %}
        {%- set i = loop.index %}
        assay_rows_before_{{ i }}, assay_rows_after_{{ i }}, assay_before_{{ i }},
        {%- if not metric.is_rate %}
        case when abs(assay_after_{{ i }} - assay_before_{{ i }}) * 4e15
            < (assay_rows_before_{{ i }} + assay_rows_after_{{ i }}) * greatest(assay_largest_before_{{ i }}, assay_largest_after_{{ i }})
            then assay_before_{{ i }} else assay_after_{{ i }} end as
        {%- endif %} assay_after_{{ i }}{{ ',' if not loop.last }}
        {%- endfor %}
    from assay_before_items as assay_old
    full join assay_after_items as assay_new
        {%- for id in ids %}
        {{ 'on' if loop.first else 'and' }} assay_old.{{ id }} = assay_new.{{ id }}
        {%- endfor %}
),

-- A row for each item and metric.
assay_pairs as {{ assay._not_materialized() }} (
    {{ assay._per_metric('assay_items', keys, metrics, sides, sides) }}
),

{{ assay._moments('assay_pairs', measures, item_strata, grains, within=['assay_metric_number']) }},

-- The change in each cell.
assay_differences as (
    select assay_metric_number, metric, assay_is_rate, {{ (['assay_grain_number'] + keys) | join(', ') }},
        {%- for count, sql in dict(counts, rows_before='assay_k_6', rows_after='assay_k_7').items() %}
        {{ assay._bigint('coalesce(' ~ sql ~ ', 0)') }} as {{ count }},
        {%- endfor %}
        assay_point_2 as mean_before, assay_point_3 as mean_after, assay_point_1 as delta, assay_n_1 * assay_point_1 as assay_total,
        {%- if has_means %}
        {{ deviations }}
            + assay_n_1 * {{ assay._power('assay_point_1', 2) }} as assay_squares,
        case when assay_n_1 > 1 then sqrt({{ deviations }}
            / assay_n_1 / (assay_n_1 - 1)) end as assay_se,
        {%- else %}
        assay_k_8 as assay_squares,
        {%- endif %}
        {{ assay._double('case when assay_is_rate then ' ~ assay._normal_df() ~ ' else assay_n_1 - 1 end') }} as assay_df,
        {{ assay._z(confidence) }} as assay_z,
        max(coalesce(assay_n_1, 0)) over () = 0 and max(coalesce(assay_n_4, 0)) over () > 0 as assay_is_unpaired
    from assay_moments
    join {{ assay._metric_list(metrics) }} on assay_metric_number = assay_within_1
),
{%- if has_means %}

-- The quantile of t for each mean.
assay_with_t as (
    {{ assay._with_critical_t('assay_differences', confidence) }}
),
{%- endif %}

-- The statistic of McNemar for a rate, and the paired t for a mean. Runs with nothing to pair stop the query.
assay_statistics as {{ assay._materialized() }} (
    select *, case
        when assay_total = 0 then 0
        when assay_is_rate then assay_total / sqrt(assay_squares)
        {%- if has_means %}
        when assay_se = 0 then 1e300
        else delta / assay_se
        {%- endif %} end as assay_statistic
    from {{ 'assay_with_t' if has_means else 'assay_differences' }}
    where case when assay_is_unpaired then {{ assay._fail(['the runs have no scored key in common, so nothing can be paired. Check that '
        ~ assay._shown(key | join(', ')) ~ ' names the same items, in the same spelling, in both.']) }} else 1 end = 1
),

-- Its p-value.
assay_tested as {{ assay._materialized() }} (
    select *, {{ assay._t_p_value('assay_statistic', 'assay_df') }} as p
    from assay_statistics
),

-- The adjustment of Holm, over the cells of each metric.
assay_adjusted as (
    {{ assay._with_holm('assay_tested', 'p', 'assay_holm', ['metric']) }}
)

select metric, case when assay_is_rate then 'bonett_price' else 'paired_t' end as estimator,
    {{ assay._cell_labels(by, grains) }},
    {%- for stratum in by %}
    {{ keys[loop.index0] }} as {{ assay._identifier(stratum.name) }},
    {%- endfor %}
    {{ counts | join(', ') }}, mean_before, mean_after, delta,
    {%- for limit, sign in [('low', '-'), ('high', '+')] %}
    case when assay_is_rate and n > 0 then {{ bonett_price[limit] }}
        {%- if has_means %}
        else delta {{ sign }} assay_t * assay_se
        {%- endif %} end as {{ limit }},
    {%- endfor %}
    p, assay_holm as p_adjusted, rows_before, rows_after
from assay_adjusted
order by assay_metric_number, {{ assay._cell_order(by) }}
{% endmacro %}
