{# The steps from rows to each cell's count, mean and central moments.

   They start from the CTE assay_measured, with the columns `cell` (those that name a finest cell)
   and assay_x_1... for the metrics. A metric's sums are assay_n_i, and assay_s1_i to assay_s3_i
   for the powers of its distance from assay_origin_i. A rate needs only the first two. #}

{# CTEs that end in assay_sums: one row per finest cell.

   Sums about zero take one pass, but cancel where the spread is under 1% of the mean. Only such
   cells are summed again, about their own mean; where there is none, the table is read once. #}
{% macro _power_sums(cell, metrics) %}
{%- set unsteady = [] -%}
{%- for metric in metrics -%}
    {%- set i = loop.index -%}
    {%- if not metric.is_rate -%}
        {%- do unsteady.append('coalesce(assay_n_' ~ i ~ ' * assay_s2_' ~ i ~ ' < 1.0001e0 * ' ~ assay._power('assay_s1_' ~ i, 2) ~ ', false)') -%}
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
),

assay_sums as (
    select * from assay_sums_about_zero where not ({{ unsteady | join(' or ') }})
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
        sum({{ assay._power('assay_x_' ~ i, 2) }}) as assay_s2_{{ i }}, sum({{ assay._power('assay_x_' ~ i, 3) }}) as assay_s3_{{ i }},
        {{ 'max(assay_origin_' ~ i ~ ')' if centred else assay._double(0) }} as assay_origin_{{ i }}
        {%- endif %}{{ ',' if not loop.last }}
        {%- endfor %}
    from {{ source }}
    {%- if cell %}
    group by {{ cell | join(', ') }}
    {%- endif %}
{%- endmacro %}


{# CTEs that end in assay_moments: one row per `cell` of assay_rolled_up, which may hold it in parts.

   A part is a unit, which counts as one value, or the rows that share an origin. Each part's sums
   are moved to the cell's own mean, assay_centre_i, before they are added up. #}
{% macro _merged_moments(cell, metrics, by_unit) %}
assay_parts as (
    select {{ cell | join(', ') }}
        {%- for metric in metrics %}
        {%- set i = loop.index %},
        {{ assay._bigint('assay_n_' ~ i) }} as assay_n_{{ i }}, {{ assay._double('assay_s1_' ~ i) }} as assay_s1_{{ i }}
        {%- if by_unit %}, {{ assay._double('assay_s1_' ~ i) }} / {{ assay._double('nullif(assay_n_' ~ i ~ ', 0)') }} as assay_mean_{{ i }}
        {%- elif not metric.is_rate %}, assay_s2_{{ i }}, assay_s3_{{ i }}, assay_origin_{{ i }}
        {%- endif %}
        {%- endfor %}
    from assay_rolled_up
),

assay_centres as (
    select *
        {%- for metric in metrics %}
        {%- set i = loop.index %}
        {%- set over = 'over (partition by ' ~ cell | join(', ') ~ ')' %}
        {%- if by_unit and not metric.is_rate %},
        avg(assay_mean_{{ i }}) {{ over }} as assay_centre_{{ i }}
        {%- elif not metric.is_rate %},
        sum(assay_n_{{ i }} * assay_origin_{{ i }} + assay_s1_{{ i }}) {{ over }} / nullif(sum(assay_n_{{ i }}) {{ over }}, 0) as assay_centre_{{ i }}
        {%- endif %}
        {%- endfor %}
    from assay_parts
),

assay_moments as (
    select {{ cell | join(', ') }}
        {%- for metric in metrics %}
        {%- set i = loop.index %}
        {%- set n, s1, s2, mean, centre = 'assay_n_' ~ i, 'assay_s1_' ~ i, 'assay_s2_' ~ i, 'assay_mean_' ~ i, 'assay_centre_' ~ i %},
        sum({{ n }}) as {{ n }}, {{ 'count(' ~ mean ~ ')' if by_unit else 'sum(' ~ n ~ ')' }} as assay_units_{{ i }},
        {%- if metric.is_rate %}
        sum({{ s1 }}) as assay_k_{{ i }},
        {%- if by_unit %} avg({{ mean }}) as assay_point_{{ i }}, var_samp({{ mean }}) as assay_variance_{{ i }}
        {%- else %} sum({{ s1 }}) / nullif(sum({{ n }}), 0) as assay_point_{{ i }}
        {%- endif %}
        {%- elif by_unit %}
        {%- set d = mean ~ ' - ' ~ centre %}
        max({{ centre }}) + avg({{ d }}) as assay_point_{{ i }}, sum({{ d }}) as assay_m1_{{ i }},
        sum({{ assay._power(d, 2) }}) as assay_m2_{{ i }}, sum({{ assay._power(d, 3) }}) as assay_m3_{{ i }}
        {%- else %}
        {%- set d = '(assay_origin_' ~ i ~ ' - ' ~ centre ~ ')' %}
        max({{ centre }}) + sum({{ s1 }} + {{ n }} * {{ d }}) / nullif(sum({{ n }}), 0) as assay_point_{{ i }}, sum({{ s1 }} + {{ n }} * {{ d }}) as assay_m1_{{ i }},
        sum({{ s2 }} + {{ d }} * (2 * {{ s1 }} + {{ n }} * {{ d }})) as assay_m2_{{ i }},
        sum(assay_s3_{{ i }} + {{ d }} * (3 * {{ s2 }} + {{ d }} * (3 * {{ s1 }} + {{ n }} * {{ d }}))) as assay_m3_{{ i }}
        {%- endif %}
        {%- endfor %}
    from assay_centres
    group by {{ cell | join(', ') }}
)
{%- endmacro %}


{# CTEs that end in assay_per_metric: a row of the CTE `wide` for each of `metrics`, with the columns
   `cell`, assay_metric_number, metric and assay_is_rate. Each of `figures` (assay_n, say) is taken
   from the metric's own column (assay_n_2), or is NULL where it is not listed for that kind. #}
{% macro _per_metric(wide, cell, metrics, rate_figures, mean_figures) %}
assay_per_metric as (
    select {{ cell | join(', ') }}, assay_metric_number, metric, assay_is_rate
        {%- for figure in (rate_figures + mean_figures) | unique %}
        {%- set branches %}
            {%- for metric in metrics %}
            {%- if figure in (rate_figures if metric.is_rate else mean_figures) %} when {{ loop.index }} then {{ figure }}_{{ loop.index }}{% endif %}
            {%- endfor %}
        {%- endset %},
        {{ assay._double('case assay_metric_number' ~ branches ~ ' end' if branches else 'null') }} as {{ figure }}
        {%- endfor %}
    from {{ wide }}
    cross join (values
        {%- for metric in metrics %} ({{ loop.index }}, {{ assay._literal(metric.name) }}, {{ metric.is_rate | lower }}){{ ',' if not loop.last }}{% endfor -%}
    ) as assay_metrics (assay_metric_number, metric, assay_is_rate)
)
{%- endmacro %}
