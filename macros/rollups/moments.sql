{# CTEs that end in assay_moments: a row per cell, named by assay_within_1..., assay_grain_number and
   assay_key_1.... Metric i has assay_n_i rows, assay_units_i and assay_point_i. A rate also has
   assay_k_i and, by unit, assay_variance_i; a mean has assay_m1_i to assay_m3_i, the sums of powers
   about a centre that is not its mean.

   On the way, a metric's values are assay_x_i, and assay_s1_i to assay_s3_i sum the powers of their
   distance from assay_origin_i. #}
{% macro _moments(source, metrics, by, grains, unit=[], within=[], declared={}) -%}
{%- set outer = assay._numbered('assay_within', within) -%}
{%- set keys = assay._numbered('assay_key', by) -%}
{%- set units = assay._numbered('assay_unit', unit) -%}
{%- set sums, origins = [], [] -%}
{%- for metric in metrics -%}
    {%- do sums.extend(['assay_n_' ~ loop.index, 'assay_s1_' ~ loop.index]) -%}
    {%- if not (metric.is_rate or unit) -%}
        {%- do sums.extend(['assay_s2_' ~ loop.index, 'assay_s3_' ~ loop.index]) -%}
        {%- do origins.append('assay_origin_' ~ loop.index) -%}
    {%- endif -%}
{%- endfor -%}
assay_measured as {{ assay._not_materialized() }} (
    select
        {%- for column in within %}
        {{ assay._identifier(column) }} as {{ outer[loop.index0] }},
        {%- endfor %}
        {%- for column in unit %}
        {{ assay._present(column, 'unit') }} as {{ units[loop.index0] }},
        {%- endfor %}
        {%- for key in by %}
        {{ key.sql }} as {{ keys[loop.index0] }},
        {%- endfor %}
        {%- for metric in metrics %}
        {{ metric.value }} as assay_x_{{ loop.index }}{{ ',' if not loop.last }}
        {%- endfor %}
    from {{ source }}
),

{% if unit -%}
assay_sums as (
    {{ assay._sums_of_powers('assay_measured', outer + keys + units, metrics, highest=1) }}
)
{%- else -%}
{{ assay._power_sums(outer + keys, metrics) }}
{%- endif %},

{{ assay._rolling_up('assay_sums', by, sums, grains, outer, units + origins, declared) }},
{{ assay._merged_moments(outer + ['assay_grain_number'] + keys, metrics, unit) }}
{%- endmacro %}


{# CTEs that end in assay_sums: one row per finest cell.

   Sums about zero take one pass, but cancel where the spread is under 1% of the mean. Only such
   cells are summed again, about their own mean; where there is none, the table is read once.
   A lone value is its own origin. #}
{% macro _power_sums(cell, metrics) -%}
{%- set unsteady = [] -%}
{%- for metric in metrics -%}
    {%- set i = loop.index -%}
    {%- if not metric.is_rate -%}
        {%- do unsteady.append('(assay_n_' ~ i ~ ' > 1 and assay_n_' ~ i ~ ' * assay_s2_' ~ i ~ ' < 1.0001e0 * ' ~ assay._power('assay_s1_' ~ i, 2) ~ ')') -%}
    {%- endif -%}
{%- endfor -%}
{%- if not unsteady -%}
assay_sums as (
    {{ assay._sums_of_powers('assay_measured', cell, metrics) }}
)
{%- else -%}
assay_sums_about_zero as {{ assay._materialized() }} (
    {{ assay._sums_of_powers('assay_measured', cell, metrics) }}
),

assay_unsteady as (
    select * from assay_sums_about_zero where {{ unsteady | join(' or ') }}
),

assay_centred as (
    select
        {%- for column in cell %} assay_row.{{ column }},{% endfor %}
        {%- for metric in metrics %}
        {%- set i = loop.index %}
        {%- set origin = 'assay_s1_' ~ i ~ ' / nullif(assay_n_' ~ i ~ ', 0)' %}
        assay_x_{{ i }}{% if not metric.is_rate %} - {{ origin }} as assay_x_{{ i }}, {{ origin }} as assay_origin_{{ i }}{% endif %}{{ ',' if not loop.last }}
        {%- endfor %}
    from assay_measured as assay_row
    join assay_unsteady on true
        {%- for column in cell %} and {{ assay._equal_or_null('assay_row.' ~ column, 'assay_unsteady.' ~ column) }}{% endfor %}
    {{- assay._unless_empty('assay_unsteady') }}
),

assay_sums as (
    select
        {%- for column in cell %} {{ column }},{% endfor %}
        {%- for metric in metrics %}
        {%- set i = loop.index %}
        assay_n_{{ i }},
        {%- if metric.is_rate %} assay_s1_{{ i }}
        {%- else %}
        {%- for power in [1, 2, 3] %} case when assay_n_{{ i }} > 1 then assay_s{{ power }}_{{ i }} else 0 end as assay_s{{ power }}_{{ i }},{% endfor %}
        case when assay_n_{{ i }} = 1 then assay_s1_{{ i }} else 0 end as assay_origin_{{ i }}
        {%- endif %}{{ ',' if not loop.last }}
        {%- endfor %}
    from assay_sums_about_zero
    where not ({{ unsteady | join(' or ') }})
    union all
    {{ assay._sums_of_powers('assay_centred', cell, metrics, centred=true) }}
)
{%- endif -%}
{% endmacro %}


{% macro _sums_of_powers(source, cell, metrics, centred=false, highest=3) -%}
    select
        {%- for column in cell %} {{ column }},{% endfor %}
        {%- for metric in metrics %}
        {%- set i = loop.index %}
        count(assay_x_{{ i }}) as assay_n_{{ i }}, sum(assay_x_{{ i }}) as assay_s1_{{ i }}
        {%- if not metric.is_rate and highest > 1 %},
        sum({{ assay._power('assay_x_' ~ i, 2) }}) as assay_s2_{{ i }}, sum({{ assay._power('assay_x_' ~ i, 3) }}) as assay_s3_{{ i }}
        {%- if centred %}, max(assay_origin_{{ i }}) as assay_origin_{{ i }}{% endif %}
        {%- endif %}{{ ',' if not loop.last }}
        {%- endfor %}
    from {{ source }}
    {%- if cell %}
    group by {{ cell | join(', ') }}
    {%- endif %}
{%- endmacro %}


{# CTEs that end in assay_moments: one row per `cell` of assay_rolled_up, which may hold it in parts.

   A part is a unit, which counts as one value, or the rows that share an origin. Before a mean's parts
   are added up, their sums are moved to one centre, which lies among the cell's values. #}
{% macro _merged_moments(cell, metrics, by_unit) -%}
{%- set centres = {} -%}
{%- set far = [] -%}
assay_parts as (
    select {{ cell | join(', ') }}
        {%- for metric in metrics %}
        {%- set i = loop.index %},
        {{ assay._double('assay_n_' ~ i) }} as assay_n_{{ i }}, {{ assay._double('assay_s1_' ~ i) }} as assay_s1_{{ i }}
        {%- if by_unit %}, {{ assay._double('assay_s1_' ~ i) }} / {{ assay._double('nullif(assay_n_' ~ i ~ ', 0)') }} as assay_mean_{{ i }}
            {%- do centres.update({} if metric.is_rate else {'assay_centre_' ~ i: 'avg(assay_mean_' ~ i ~ ')'}) %}
        {%- elif not metric.is_rate %}, assay_s2_{{ i }}, assay_s3_{{ i }}, assay_origin_{{ i }}
            {%- do centres.update({'assay_centre_' ~ i: 'avg(nullif(assay_origin_' ~ i ~ ', 0))'}) %}
            {%- do far.append('assay_origin_' ~ i ~ ' <> 0') %}
        {%- endif %}
        {%- endfor %}
    from assay_rolled_up
),
{%- if centres %}

assay_centres as (
    {{ assay._with_group_values('assay_parts', cell, centres, far | join(' or ') or 'true') }}
),

assay_distances as (
    select *
        {%- for metric in metrics %}
        {%- set i = loop.index %}
        {%- if not metric.is_rate %}, assay_{{ 'mean' if by_unit else 'origin' }}_{{ i }} - coalesce(assay_centre_{{ i }}, 0) as assay_d_{{ i }}{% endif %}
        {%- endfor %}
    from assay_centres
),
{%- endif %}

assay_moments as (
    select {{ cell | join(', ') }}
        {%- for metric in metrics %}
        {%- set i = loop.index %}
        {%- set n, s1, s2, mean, d = 'assay_n_' ~ i, 'assay_s1_' ~ i, 'assay_s2_' ~ i, 'assay_mean_' ~ i, 'assay_d_' ~ i %},
        {%- if not (centres or by_unit) %}
        {{ n }}, {{ n }} as assay_units_{{ i }}, {{ s1 }} as assay_k_{{ i }}, {{ s1 }} / nullif({{ n }}, 0) as assay_point_{{ i }}
        {%- continue %}
        {%- endif %}
        sum({{ n }}) as {{ n }}, {{ 'count(' ~ mean ~ ')' if by_unit else 'sum(' ~ n ~ ')' }} as assay_units_{{ i }},
        {%- if metric.is_rate and by_unit %}
        sum({{ s1 }}) as assay_k_{{ i }}, var_samp({{ mean }}) as assay_variance_{{ i }},
        {#- For units of one size this is k / n, which unlike a sum of fractions is exact. #}
        case when nullif(max({{ n }}), 0) * count({{ mean }}) = sum({{ n }}) then sum({{ s1 }}) / nullif(sum({{ n }}), 0) else avg({{ mean }}) end as assay_point_{{ i }}
        {%- elif metric.is_rate %}
        sum({{ s1 }}) as assay_k_{{ i }}, sum({{ s1 }}) / nullif(sum({{ n }}), 0) as assay_point_{{ i }}
        {%- elif by_unit %}
        max(assay_centre_{{ i }}) + avg({{ d }}) as assay_point_{{ i }}, sum({{ d }}) as assay_m1_{{ i }},
        sum({{ assay._power(d, 2) }}) as assay_m2_{{ i }}, sum({{ assay._power(d, 3) }}) as assay_m3_{{ i }}
        {%- else %}
        sum({{ s1 }} + {{ n }} * assay_origin_{{ i }}) / nullif(sum({{ n }}), 0) as assay_point_{{ i }}, sum({{ s1 }} + {{ n }} * {{ d }}) as assay_m1_{{ i }},
        sum({{ s2 }} + {{ d }} * (2 * {{ s1 }} + {{ n }} * {{ d }})) as assay_m2_{{ i }},
        sum(assay_s3_{{ i }} + {{ d }} * (3 * {{ s2 }} + {{ d }} * (3 * {{ s1 }} + {{ n }} * {{ d }}))) as assay_m3_{{ i }}
        {%- endif %}
        {%- endfor %}
    from {{ 'assay_distances' if centres else 'assay_parts' }}
    {%- if centres or by_unit %}
    group by {{ cell | join(', ') }}
    {%- endif %}
)
{%- endmacro %}
