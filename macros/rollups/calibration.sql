{% macro calibration(source, outcome, confidence, by=[], unit=none) %}
{%- set types = assay._column_types(source) -%}
{%- set source = assay._source(source, 'calibration') -%}
{%- set outcome = assay._name(outcome, 'calibration', 'outcome') -%}
{%- set stated = assay._column(assay._name(confidence, 'calibration', 'confidence'), types) -%}
{%- set by = assay._strata(by, 'calibration', nan_as_null=true, types=types) -%}
{%- set unit = assay._columns(unit, 'calibration', 'unit') -%}
{%- do assay._refuse_output_clash(by | map(attribute='name') | list, ['metric', 'grain', 'stratum', 'bin', 'bin_low', 'bin_high',
    'n', 'k', 'unscored', 'mean_confidence', 'point', 'low', 'high', 'ece', 'confident_wrong', 'confident_wrong_rate',
    'confident_wrong_low', 'confident_wrong_high'], 'calibration') -%}

{#- The bin is one more key. Each grain is followed by the same grain with bins. #}
{%- set keys = assay._numbered('assay_key', by) -%}
{%- set bin = 'assay_key_' ~ (by | length + 1) -%}
{%- set binned = [] -%}
{%- for stratum in by %}{% do binned.append({'name': stratum.name, 'sql': 'assay_by_' ~ loop.index, 'type': stratum.type}) %}{% endfor -%}
{%- do binned.append({'name': 'assay_bin', 'sql': 'case when assay_outcome is not null then assay_bin end'}) -%}
{%- set grains = [] -%}
{%- for grain in assay._grains(by) %}{% do grains.extend([grain, grain + ['assay_bin']]) %}{% endfor -%}
{%- set metrics = [
    {'is_rate': true, 'value': 'case when assay_bin is not null then assay_outcome end'},
    {'is_rate': true, 'value': 'case when assay_bin = 10 then 1 - assay_outcome when assay_bin < 10 then 0 * assay_outcome end'},
    {'is_rate': true, 'value': 'case when assay_outcome is not null then assay_stated end'},
    {'is_rate': true, 'value': 'case when assay_bin is null then assay_outcome end'},
] -%}
{%- set z = assay._z(0.95) -%}
{%- set accuracy = assay._wilson('assay_point_1', 'assay_size_1', z) -%}
{%- set confident_wrong = assay._wilson('assay_point_2', 'assay_size_2', z) -%}

with
-- The outcome and the stated confidence of each answer.
assay_answers as (
    select
        {%- for column in assay._quoted_names(unit) %} {{ column }},{% endfor %}
        {%- for stratum in by %}
        {{ stratum.sql }} as assay_by_{{ loop.index }},
        {%- endfor %}
        {{ assay._rate_value(assay._one_value(outcome, 'calibration', 'outcome', types)) }} as assay_outcome,
        case when {{ assay._as_number(stated) }} between 0 and 1 then {{ assay._as_number(stated) }}
            when not {{ assay._is_missing(stated) }} then {{ assay._fail(['the confidence ' ~ assay._shown(confidence) ~ ' holds the value ',
                stated, '. It must be from 0 to 1: divide percentages by 100.']) }} end as assay_stated
    from {{ source }}
),

-- The bin of each answer. As 32-bit floats, 0.7 and 0.9 fall just under the bins that they open.
assay_binned as (
    select *, case assay_stated when 1 then 10 when 0.699999988079071e0 then 8 when 0.8999999761581421e0 then 10
        else cast(floor(assay_stated * 10) as integer) + 1 end as assay_bin
    from assay_answers
),

{{ assay._moments('assay_binned', metrics, binned, grains, unit, declared={'assay_bin': range(1, 11) | map('string') | list}) }},

-- The counts of each cell and of its bins.
assay_bins as (
    select {{ assay._whole_division('assay_grain_number + 1', 2) }} as assay_grain_number,
        {%- for key in keys %} {{ key }},{% endfor %}
        cast({{ bin }} as integer) as bin,
        {{ assay._bigint('coalesce(assay_n_1, 0)') }} as n, {{ assay._bigint('coalesce(assay_k_1, 0)') }} as k,
        assay_k_2, assay_k_3, assay_n_4
        {%- for i in [1, 2] %},
        assay_point_{{ i }}, {{ assay._double(assay._effective_n('assay_point_' ~ i, 'assay_variance_' ~ i, 'assay_units_1', 'assay_n_1')
            if unit else 'assay_n_1') }} as assay_size_{{ i }}
        {%- endfor %}
    from assay_moments
    where {{ bin }} is distinct from '(unset)'
)

select {{ assay._text(assay._literal(outcome)) }} as metric,
    {{ assay._cell_labels(by, assay._grains(by)) }},
    {%- for stratum in by %}
    {{ keys[loop.index0] }} as {{ assay._identifier(stratum.name) }},
    {%- endfor %}
    bin, {{ assay._double('bin - 1') }} / 10 as bin_low, {{ assay._double('bin') }} / 10 as bin_high,
    n, k, assay_k_3 / nullif(n, 0) as mean_confidence,
    assay_point_1 as point, {{ accuracy.low }} as low, {{ accuracy.high }} as high,
    case when bin is null then sum(case when bin is not null then abs(assay_k_3 - k) end)
        over (partition by {{ (['assay_grain_number'] + keys) | join(', ') }}) / nullif(n, 0) end as ece,
    case when bin is null then {{ assay._bigint('coalesce(assay_k_2, 0)') }} end as confident_wrong,
    case when bin is null then assay_point_2 end as confident_wrong_rate,
    case when bin is null then {{ confident_wrong.low }} end as confident_wrong_low,
    case when bin is null then {{ confident_wrong.high }} end as confident_wrong_high,
    case when bin is null then {{ assay._bigint('coalesce(assay_n_4, 0)') }} end as unscored
from assay_bins
order by {{ assay._cell_order(by) }}, bin nulls first
{% endmacro %}
