{% macro check_summary(source, checks, by=none, key=none) %}
{%- set checks = assay._checks(checks, 'check_summary') -%}
{%- set strata = assay._strata(by, 'check_summary', nan_as_null=true, types=assay._column_types(source)) -%}
with {{ assay._check_counts(assay._check_results(source, checks, key, 'check_summary'), checks, strata) }}

select
    check_name, grain, stratum, n, failed, missing, only_failed,
    {%- set interval = assay._wilson('point', 'n', 'assay_z') %}
    point,
    {{ interval.low }} as low,
    {{ interval.high }} as high,
    status
from assay_judged
order by assay_check_number, {{ assay._cell_order(strata) }}
{% endmacro %}
