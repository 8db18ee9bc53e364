{% test worst_stratum_at_least(model, threshold, by, rate=none, mean=none, min_n=30, unit=none, confidence=0.95, strata=none) %}
    {{ assay._worst_stratum_failures(model, true, threshold, by, rate, mean, min_n, unit, confidence, strata) }}
{% endtest %}


{% test worst_stratum_at_most(model, threshold, by, rate=none, mean=none, min_n=30, unit=none, confidence=0.95, strata=none) %}
    {{ assay._worst_stratum_failures(model, false, threshold, by, rate, mean, min_n, unit, confidence, strata) }}
{% endtest %}


{# One row, unless the whole of the worst cell's widened interval is on the good side of `threshold`. #}
{% macro _worst_stratum_failures(model, higher_is_better, threshold, by, rate, mean, min_n, unit, confidence, strata) %}
{%- set name = 'worst_stratum_at_least' if higher_is_better else 'worst_stratum_at_most' -%}
{%- set keys = assay._strata(by, name) | map(attribute='name') | list -%}
{%- if (assay._strata(rate, name, 'rate') + assay._strata(mean, name, 'mean')) | length != 1 -%}
    {%- do assay._refuse(name, 'name one metric, as rate or as mean.') -%}
{%- endif -%}
{%- do assay._number(threshold, name, 'threshold') -%}
{%- if rate and not 0 <= threshold <= 1 -%}
    {%- do assay._refuse(name, 'the threshold of a rate must be from 0 to 1, not ' ~ threshold ~ '.') -%}
{%- endif -%}

with
-- The metric in each cell.
assay_tested_cells as (
    {{ assay.rollup(model, rate, mean, by, unit, confidence, strata, sets=[keys]) }}
),

-- The cells, worst first.
assay_roles as (
    {{ assay.worst_stratum('assay_tested_cells', none, keys, min_n, higher_is_better) }}
),

-- One row, even where no cell is the worst.
assay_verdict as (
    select
        {%- for column in ['metric', 'stratum', 'n', 'point', 'low', 'high'] %}
        max({{ column }}) as {{ column }},
        {%- endfor %}
        coalesce(max(selected_from), 0) as selected_from, {{ assay._double(assay._literal(threshold)) }} as threshold
    from assay_roles
    where role = 'worst'
)

select *, case when selected_from = 0 then 'no cell has {{ min_n }} rows or more'
    when low is null then 'the worst cell has too few units for an interval'
    else 'the interval reaches {{ 'under' if higher_is_better else 'over' }} the threshold' end as reason
from assay_verdict
where not coalesce({{ 'low >=' if higher_is_better else 'high <=' }} threshold, false)
{% endmacro %}
