{% macro compare(before, after, key, rates=[], means=[], by=[], confidence=0.95) %}
{%- set runs = [assay._source(before, 'compare'), assay._source(after, 'compare')] -%}
{%- set key = assay._item_key(key, 'compare') -%}
{%- set metrics = assay._rollup_metrics(rates, means, 'compare') -%}
{%- set by = assay._strata(by, 'compare', nan_as_null=true) -%}
{%- do assay._number(confidence, 'compare', 'confidence', above=0, below=1) -%}
{%- set counts = {'n': 'assay_n_1', 'only_before': 'assay_n_4 - assay_k_4', 'only_after': 'assay_k_4',
    'increased': 'assay_k_5', 'decreased': 'assay_n_5 - assay_k_5'} -%}
{%- set outputs = counts | list + ['mean_before', 'mean_after', 'delta', 'low', 'high', 'p', 'p_adjusted'] -%}
{%- do assay._refuse_output_clash(by | map(attribute='name') | list, ['metric', 'estimator', 'grain', 'stratum'] + outputs, 'compare') -%}

{%- set ids = assay._numbered('assay_id', key) -%}
{%- set keys = assay._numbered('assay_key', by) -%}
{%- set grains = assay._grains(by) -%}
{%- set item_strata = [] -%}
{%- for stratum in by %}{% do item_strata.append({'name': stratum.name, 'sql': keys[loop.index0]}) %}{% endfor -%}

{#- What is summed per cell: the difference, each side of a pair, the side of a lone item, and the way a pair moved. #}
{%- set measures = [
    {'is_rate': false, 'value': 'assay_after - assay_before'},
    {'is_rate': true, 'value': 'case when assay_after is not null then assay_before end'},
    {'is_rate': true, 'value': 'case when assay_before is not null then assay_after end'},
    {'is_rate': true, 'value': 'case when assay_before is null and assay_after is not null then 1 when assay_after is null and assay_before is not null then 0 end'},
    {'is_rate': true, 'value': 'case when assay_after > assay_before then 1 when assay_after < assay_before then 0 end'},
] -%}
{%- set sides = ['assay_before', 'assay_after'] -%}
{%- set deviations = 'greatest(0, assay_m2_1 - ' ~ assay._power('assay_m1_1', 2) ~ ' / nullif(assay_n_1, 0))' -%}
{%- set bonett_price = assay._bonett_price('assay_total', 'assay_squares', 'n', 'assay_z') -%}

{# Keys are paired as text, so that 7, 7.0 and '7' are one item. -#}
with assay_runs as (
    {%- for run in runs %}
    select {{ loop.last | lower }} as assay_is_after
        {%- for column in key %},
        {{ assay._present(column, 'key', assay._as_text(assay._identifier(column))) }} as {{ ids[loop.index0] }}
        {%- endfor %}
        {%- for stratum in by %},
        {{ assay._as_text(stratum.sql) }} as {{ keys[loop.index0] }}
        {%- endfor %}
        {%- for metric in metrics %},
        {{ assay._double(metric.value) }} as assay_x_{{ loop.index }}
        {%- endfor %}
    from {{ run }}
    {%- if loop.first %}
    union all
    {%- endif %}
    {%- endfor %}
),

{# An item's replicates are averaged, and it stays in the cell that it had before, if it had one.
   The same values in another order can average to another last digit, which is no change. -#}
assay_items as {{ assay._materialized() }} (
    select
        {%- for stratum in by %}
        {%- set before = '(case when not assay_is_after then ' ~ keys[loop.index0] ~ ' end)' %}
        case when min{{ before }} < max{{ before }} then {{ assay._text(assay._fail(['the key ', assay._key_text(ids),
                ' has several values of ' ~ assay._shown(stratum.name) ~ ' in one run. Add to key what tells those items apart.'])) }}
            else coalesce(min{{ before }}, min(case when assay_is_after then {{ keys[loop.index0] }} end)) end as {{ keys[loop.index0] }},
        {%- endfor %}
        {%- for metric in metrics %}
        {%- set x = 'assay_x_' ~ loop.index %}
        {%- set old, new = 'avg(case when not assay_is_after then ' ~ x ~ ' end)', 'avg(case when assay_is_after then ' ~ x ~ ' end)' %}
        {{ old }} as assay_before_{{ loop.index }},
        {{ new if metric.is_rate else 'case when abs(' ~ new ~ ' - ' ~ old ~ ') * 4e15 < count(*) * max(abs(' ~ x ~ ')) then ' ~ old ~ ' else ' ~ new ~ ' end'
            }} as assay_after_{{ loop.index }}{{ ',' if not loop.last }}
        {%- endfor %}
    from assay_runs
    group by {{ ids | join(', ') }}
),

assay_pairs as {{ assay._not_materialized() }} (
    {{ assay._per_metric('assay_items', keys, metrics, sides, sides) }}
),

{{ assay._moments('assay_pairs', measures, item_strata, grains, within=['assay_metric_number']) }},

assay_differences as (
    select assay_metric_number, metric, assay_is_rate, {{ (['assay_grain_number'] + keys) | join(', ') }},
        {%- for count, sql in counts.items() %}
        {{ assay._bigint('coalesce(' ~ sql ~ ', 0)') }} as {{ count }},
        {%- endfor %}
        assay_point_2 as mean_before, assay_point_3 as mean_after, assay_point_1 as delta,
        assay_n_1 * assay_point_1 as assay_total, {{ deviations }} + assay_n_1 * {{ assay._power('assay_point_1', 2) }} as assay_squares,
        case when assay_n_1 > 1 then sqrt({{ deviations }} / assay_n_1 / (assay_n_1 - 1)) end as assay_se,
        {{ assay._double('case when assay_is_rate then ' ~ assay._normal_df() ~ ' else assay_n_1 - 1 end') }} as assay_df,
        {{ assay._z(confidence) }} as assay_z
    from assay_moments
    join {{ assay._metric_list(metrics) }} on assay_metric_number = assay_within_1
),

assay_with_t as (
    {{ assay._with_critical_t('assay_differences', confidence) }}
),

{# McNemar's statistic for a rate, and the paired t for a mean. -#}
assay_statistics as {{ assay._materialized() }} (
    select *, case
        when assay_total = 0 then 0
        when assay_is_rate then assay_total / sqrt(assay_squares)
        when assay_se = 0 then 1e300
        else delta / assay_se end as assay_statistic
    from assay_with_t
),

assay_tested as {{ assay._materialized() }} (
    select *, {{ assay._t_p_value('assay_statistic', 'assay_df') }} as p
    from assay_statistics
),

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
        else delta {{ sign }} assay_t * assay_se end as {{ limit }},
    {%- endfor %}
    p, assay_holm as p_adjusted
from assay_adjusted
order by assay_metric_number, {{ assay._cell_order(by) }}
{% endmacro %}
