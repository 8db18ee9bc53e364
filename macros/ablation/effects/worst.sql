{# worst_stratum for every version, metric with a direction, and grain. #}
{% macro _ablation_worst_strata(rollups, study) -%}
{%- set higher = study.ablation.higher_is_better -%}
{%- for direction in (higher.values() | unique if higher is mapping else [higher is none or higher]) %}
{{ 'union all' if not loop.first }}
select * from (
    with assay_directed as (select * from {{ rollups }} where {{ assay._direction(study) }} = {{ 1 if direction else -1 }})
    {{ assay._worst_of_each_grain('assay_directed', study.ablation.by, none, study.ablation.min_n, direction, ['version']) }}
) as assay_one_direction
{%- endfor %}
{%- endmacro %}


{# A study's `rollup`, of its table's own columns. #}
{% macro _table_rollup(source, study) -%}
{%- set own = study.rollup -%}
{{ assay.rollup(source, own.rates, own.means, own.by, own.unit, own.confidence, study.strata, own.sets) }}
{%- endmacro %}


{% macro _table_worst_strata(rollup, study) -%}
{{ assay._worst_of_each_grain(rollup, study.rollup.by, study.rollup.sets, study.rollup.min_n, study.rollup.higher_is_better) }}
{%- endmacro %}


{# The overall cell competes with no other, so it stands here only where there are no keys. #}
{% macro _worst_of_each_grain(rollup, by, sets, min_n, higher_is_better, within=[]) -%}
{%- set strata = assay._strata(by, 'study') -%}
{%- set grains = assay._grouping_sets(sets, strata, 'study') -%}
{%- for grain in grains | select | list or grains %}
{{ 'union all' if not loop.first }}
select {{ (within + ['metric']) | join(', ') }}, estimator, grain, stratum,
    {%- for stratum in strata %} {{ assay._text('null') ~ ' as ' if stratum.name not in grain }}{{ assay._identifier(stratum.name) }},{% endfor %}
    n, k, point, low, high, effective_n, confidence_level, role, selected_from
from ({{ assay.worst_stratum(rollup, none, grain, min_n, higher_is_better, within) }}) as assay_worst
{%- endfor %}
{%- endmacro %}
