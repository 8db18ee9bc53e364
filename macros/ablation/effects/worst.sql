{# worst_stratum for every version, metric with a direction, and grain. #}
{% macro _ablation_worst_strata(rollups, study) -%}
{%- set higher = study.ablation.higher_is_better -%}
with
-- Each cell, with the direction of its metric.
assay_signed as (
    select *, {{ assay._direction(study) }} as assay_direction
    from {{ rollups }} as assay_cells
)
{% for direction in ([higher] if higher is boolean and not study.ablation.metrics else [true, false]) %}
{{ 'union all' if not loop.first }}
select * from (
    with assay_directed as (select * from assay_signed where assay_direction = {{ 1 if direction else -1 }})
    {{ assay._worst_of_each_grain('assay_directed', study.ablation.by, none, study.ablation.min_n, direction, ['version']) }}
) as assay_one_direction
{%- endfor %}
{%- endmacro %}


{# A study's `rollup`, of its table's own columns. #}
{% macro _table_rollup(source, study) -%}
{%- set own = study.rollup -%}
{{ assay.rollup(assay._typed(source, study), own.rates, own.means, own.by, own.unit, own.confidence, study.strata, own.sets) }}
{%- endmacro %}


{% macro _table_worst_strata(rollup, study) -%}
{{ assay._worst_of_each_grain(rollup, study.rollup.by, study.rollup.sets, study.rollup.min_n, study.rollup.higher_is_better) }}
{%- endmacro %}
