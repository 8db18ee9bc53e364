{% macro replicate_spread(source, replicate, rates=[], means=[], by=[], key=none) %}
{%- set types = assay._column_types(source) -%}
{%- set source = assay._source(source, 'replicate_spread') -%}
{%- set replicate = assay._columns(replicate, 'replicate_spread', 'replicate', least=1) -%}
{%- set metrics = assay._rollup_metrics(rates, means, 'replicate_spread', types) -%}
{%- set by = assay._strata(by, 'replicate_spread', nan_as_null=true, types=types) -%}
{%- set key = assay._columns(key, 'replicate_spread', 'key') -%}
{%- do assay._refuse_output_clash(by | map(attribute='name') | list, ['metric', 'grain', 'stratum', 'replicates', 'n', 'mean', 'sd',
    'minimum', 'maximum', 'spread', 'repeated_items', 'changed_items'], 'replicate_spread') -%}

{%- set runs = assay._numbered('assay_run', replicate) -%}
{%- set ids = assay._numbered('assay_id', key) -%}
{%- set keys = assay._numbered('assay_key', by) -%}
{%- set cell = ['assay_grain_number', 'grain', 'stratum'] + keys -%}
{%- set strata = [] -%}
{%- for stratum in by %}{% do strata.append({'name': stratum.name, 'sql': 'assay_by_' ~ loop.index, 'type': stratum.type}) %}{% endfor -%}
{%- set sums, per_item = {}, {} -%}
{%- for metric in metrics -%}
    {%- set i = loop.index -%}
    {%- do sums.update({'assay_n_' ~ i: 'count(assay_x_' ~ i ~ ')', 'assay_total_' ~ i: 'sum(assay_x_' ~ i ~ ')'}) -%}
    {%- do per_item.update({'assay_n_' ~ i: 'sum', 'assay_min_' ~ i: 'min', 'assay_max_' ~ i: 'max'}) -%}
{%- endfor -%}
{%- set figures = ['assay_n', 'assay_total'] + (['assay_repeated', 'assay_changed'] if key else []) -%}

with
-- The replicate, the keys and the values of each row.
assay_replicated as {{ assay._not_materialized() }} (
    select
        {%- for column in replicate + key %}
        {{ assay._present(column, 'replicate' if loop.index <= runs | length else 'key', types=types) }} as {{ (runs + ids)[loop.index0] }},
        {%- endfor %}
        {%- for stratum in by %}
        {{ stratum.sql }} as assay_by_{{ loop.index }},
        {%- endfor %}
        {%- for metric in metrics %}
        {{ metric.value }} as assay_x_{{ loop.index }}{{ ',' if not loop.last }}
        {%- endfor %}
    from {{ source }}
),

-- The sums of each replicate in each cell.
assay_per_replicate as (
    {{ assay._cells('assay_replicated', strata, sums, within=runs) }}
),
{%- if key %}

-- The range of the values of each item.
assay_items as (
    select {{ ids | join(', ') }}
        {%- for stratum in strata %}, {{ stratum.sql }} as {{ keys[loop.index0] }}{% endfor %}
        {%- for metric in metrics %}
        {%- set i = loop.index %},
        count(assay_x_{{ i }}) as assay_n_{{ i }}, min(assay_x_{{ i }}) as assay_min_{{ i }}, max(assay_x_{{ i }}) as assay_max_{{ i }}
        {%- endfor %}
    from assay_replicated
    group by {{ (ids + strata | map(attribute='sql') | list) | join(', ') }}
),

{{ assay._rolling_up('assay_items', by, per_item | list, assay._grains(by), parts=ids, aggregates=per_item) }},

-- How many items of each cell were repeated, and how many changed.
assay_changes as (
    select {{ (['assay_grain_number'] + keys) | join(', ') }}
        {%- for metric in metrics %}
        {%- set i = loop.index %},
        count(case when assay_n_{{ i }} > 1 then 1 end) as assay_repeated_{{ i }},
        count(case when assay_min_{{ i }} < assay_max_{{ i }} then 1 end) as assay_changed_{{ i }}
        {%- endfor %}
    from assay_rolled_up
    group by {{ (['assay_grain_number'] + keys) | join(', ') }}
),

-- Those counts beside the sums.
assay_with_changes as (
    select assay_per_replicate.*, {{ (assay._numbered('assay_repeated', metrics) + assay._numbered('assay_changed', metrics)) | join(', ') }}
    from assay_per_replicate
    join assay_changes on assay_changes.assay_grain_number = assay_per_replicate.assay_grain_number
        {%- for column in keys %}
        and {{ assay._equal_or_null('assay_changes.' ~ column, 'assay_per_replicate.' ~ column) }}
        {%- endfor %}
),
{%- endif %}

-- A row for each replicate, cell and metric.
assay_per_metric as (
    {{ assay._per_metric('assay_with_changes' if key else 'assay_per_replicate', cell, metrics, figures, figures) }}
),

-- The estimate of each replicate.
assay_points as (
    select *, assay_total / nullif(assay_n, 0) as assay_point from assay_per_metric
)

select metric, grain, stratum,
    {%- for stratum in by %}
    {{ keys[loop.index0] }} as {{ assay._identifier(stratum.name) }},
    {%- endfor %}
    count(assay_point) as replicates, {{ assay._bigint('sum(assay_n)') }} as n,
    avg(assay_point) as mean, stddev_samp(assay_point) as sd, min(assay_point) as minimum, max(assay_point) as maximum,
    case when count(assay_point) > 1 then max(assay_point) - min(assay_point) end as spread,
    {{ assay._bigint('max(assay_repeated)' if key else 'null') }} as repeated_items,
    {{ assay._bigint('max(assay_changed)' if key else 'null') }} as changed_items
from assay_points
group by assay_metric_number, metric, {{ cell | join(', ') }}
order by assay_metric_number, {{ assay._cell_order(by) }}
{% endmacro %}
