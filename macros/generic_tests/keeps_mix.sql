{% test keeps_mix(model, column_name='split', by=none, bins=none, tolerance=0.02) %}
    {{ assay._mix_faults(model, assay._tested_column(column_name), by, bins, tolerance) }}
{% endtest %}


{# The cells whose share of their part is further than `tolerance` from their share of the table. A gap
   that rounding to whole rows could cause is no fault, or a small exact split would fail. #}
{% macro _mix_faults(source, part, by, bins, tolerance) %}
{%- if not by and not bins -%}
    {%- do assay._refuse('keeps_mix', 'by or bins is needed: name the columns whose mix each part must keep.') -%}
{%- elif not 0 <= assay._number(tolerance, 'keeps_mix', 'tolerance') < 1 -%}
    {%- do assay._refuse('keeps_mix', 'tolerance must be a share from 0 to under 1, such as 0.02, not ' ~ tolerance ~ '.') -%}
{%- endif -%}
select stratum, part, n, part_n, share, overall_n, overall_share
from (
    select *, abs(share - overall_share) as assay_gap, count(*) over (partition by stratum) as assay_parts
    from (
        {{ assay._mix(source, part, by, bins, 'keeps_mix') }}
    ) as assay_mix
) as assay_gaps
where assay_gap > {{ assay._literal(tolerance + 1e-12) }} and assay_gap * part_n > least(assay_parts - 1, 2) - {{ assay._literal(1e-9) }}
{%- endmacro %}
