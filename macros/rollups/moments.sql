{# CTEs that end in assay_moments: a row per cell, named by assay_within_1..., assay_grain_number and assay_key_1....

   Metric i has assay_n_i rows, assay_units_i and assay_point_i. A rate also has assay_k_i and, by unit, assay_variance_i.
   A mean has assay_m0_i to assay_m3_i, the sums of the powers of its values about a centre that is not its mean.
   With `weight` (SQL), a rate has those too, and both have assay_r0_i to assay_r2_i, the same sums by squared weights. #}
{% macro _moments(source, metrics, by, grains, unit=[], within=[], declared={}, weight=none, types=none) -%}
{%- set outer = assay._numbered('assay_within', within) -%}
{%- set keys = assay._numbered('assay_key', by) -%}
{%- set units = assay._numbered('assay_unit', unit) -%}
{%- set sums = assay._metric_sums(metrics, weight, unit) -%}
{%- set origins = [] -%}
{%- for metric in metrics if not unit %}{% do origins.extend([] if metric.is_rate else ['assay_origin_' ~ loop.index]) %}{% endfor -%}
{%- set cell = outer + ['assay_grain_number'] + keys -%}
-- The keys and the values of each row.
assay_measured as {{ assay._not_materialized() }} (
    select
        {%- for column in within %}
        {{ assay._column(column, types) }} as {{ outer[loop.index0] }},
        {%- endfor %}
        {%- for column in unit %}
        {{ assay._present(column, 'unit', types=types) }} as {{ units[loop.index0] }},
        {%- endfor %}
        {%- for key in by %}
        {{ key.sql }} as {{ keys[loop.index0] }},
        {%- endfor %}
        {%- if weight %}
        {{ weight }} as assay_weight,
        {%- endif %}
        {%- for metric in metrics %}
        {{ metric.value }} as assay_x_{{ loop.index }}{{ ',' if not loop.last }}
        {%- endfor %}
    from {{ source }}
),

{% if origins -%}
{{ assay._steady_sums(outer + keys, metrics, sums, weight) }}
{%- else -%}
-- The sums of each {{ 'unit in each ' if unit }}finest cell.
assay_sums as (
    {{ assay._summed('assay_measured', outer + keys + units, sums) }}
)
{%- endif %},

{{ assay._rolling_up('assay_sums', by, sums | list, grains, outer, units + origins, declared, summed=not origins) }},

{% if origins or unit or weight -%}
{{ assay._merged_moments(cell, metrics, weight, unit) }}
{%- else -%}
-- The rates of each cell.
assay_moments as (
    select {{ cell | join(', ') }}
        {%- for metric in metrics %}
        {%- set i, n, k = loop.index, assay._double('assay_n_' ~ loop.index), assay._double('assay_s1_' ~ loop.index) %},
        {{ n }} as assay_n_{{ i }}, {{ n }} as assay_units_{{ i }},
        {{ k }} as assay_k_{{ i }}, {{ k }} / nullif(assay_n_{{ i }}, 0) as assay_point_{{ i }}
        {%- endfor %}
    from assay_rolled_up
)
{%- endif %}
{%- endmacro %}


{# What is added up over rows, as a mapping from names to aggregates. For metric i, assay_n_i counts the values, assay_s0_i to
   assay_s3_i sum their powers by weight, and assay_q0_i to assay_q2_i do so by squared weight. Only those in use are given. #}
{% macro _metric_sums(metrics, weighted, by_unit) %}
    {% set sums = {} %}
    {% for metric in metrics %}
        {% set i, x = loop.index, 'assay_x_' ~ loop.index %}
        {% set powers = ['case when ' ~ x ~ ' is not null then 1 end', x] %}
        {% if not by_unit and (weighted or not metric.is_rate) %}
            {% do powers.extend([x, x] if metric.is_rate else [assay._power(x, 2), assay._power(x, 3)]) %}
        {% endif %}
        {% do sums.update({'assay_n_' ~ i: 'count(' ~ x ~ ')'}) %}
        {% do sums.update({'assay_k_' ~ i: 'sum(' ~ x ~ ')'} if weighted and metric.is_rate else {}) %}
        {% for power in powers %}
            {% if weighted or not loop.first %}
                {% do sums.update({'assay_s' ~ loop.index0 ~ '_' ~ i: 'sum(' ~ ('assay_weight * ' if weighted else '') ~ power ~ ')'}) %}
            {% endif %}
            {% if weighted and not by_unit and not loop.last %}
                {% do sums.update({'assay_q' ~ loop.index0 ~ '_' ~ i: 'sum(' ~ assay._power('assay_weight', 2) ~ ' * ' ~ power ~ ')'}) %}
            {% endif %}
        {% endfor %}
    {% endfor %}
    {% do return(sums) %}
{% endmacro %}


{% macro _summed(source, cell, sums) -%}
    select {{ cell | join(', ') }}
        {%- for name, sql in sums.items() %}{{ ',' if cell or not loop.first }}
        {{ sql }} as {{ name }}
        {%- endfor %}
    from {{ source }}
    {%- if cell %}
    group by {{ cell | join(', ') }}
    {%- endif %}
{%- endmacro %}


{# CTEs that end in assay_sums: one row per finest cell, in which the sums of mean i are about assay_origin_i.

   Sums about zero take one pass, but cancel where the spread is under 1% of the mean. Only such cells are summed again, about
   their own mean; where there is none, the table is read once. A lone value without a weight is its own origin. #}
{% macro _steady_sums(cell, metrics, sums, weighted) -%}
{%- set size = 'assay_s0_' if weighted else 'assay_n_' -%}
{%- set unsteady, means, origins = [], [], {} -%}
{%- for metric in metrics -%}
    {%- set i = loop.index -%}
    {%- if not metric.is_rate -%}
        {%- do means.append(i | string) -%}
        {%- do origins.update({'assay_origin_' ~ i: 'max(assay_origin_' ~ i ~ ')'}) -%}
        {%- do unsteady.append('(assay_n_' ~ i ~ ' > ' ~ (0 if weighted else 1) ~ ' and ' ~ size ~ i ~ ' * assay_s2_' ~ i
            ~ ' < 1.0001e0 * ' ~ assay._power('assay_s1_' ~ i, 2) ~ ')') -%}
    {%- endif -%}
{%- endfor -%}
{%- set is_unsteady = unsteady | join('\n        or ') -%}
-- The sums of each finest cell.
assay_sums_about_zero as {{ assay._materialized() }} (
    {{ assay._summed('assay_measured', cell, sums) }}
),

-- The cells whose values are so close together that those sums lose digits. Usually there is none.
assay_unsteady as (
    select * from assay_sums_about_zero
    where {{ is_unsteady }}
),

-- The rows of those cells, less the mean of the cell.
assay_centred as (
    select {{ 'assay_weight, ' if weighted }}{% for column in cell %}assay_row.{{ column }},{{ ' ' if not loop.last }}{% endfor %}
        {%- for metric in metrics %}
        {%- set i = loop.index %}
        {%- set origin = 'coalesce(assay_s1_' ~ i ~ ' / nullif(' ~ size ~ i ~ ', 0), 0)' %}
        assay_x_{{ i }}{% if not metric.is_rate %} - {{ origin }} as assay_x_{{ i }},
        {{ origin }} as assay_origin_{{ i }}{% endif %}{{ ',' if not loop.last }}
        {%- endfor %}
    from assay_measured as assay_row
    join assay_unsteady on true
        {%- for column in cell %}
        and {{ assay._equal_or_null('assay_row.' ~ column, 'assay_unsteady.' ~ column) }}
        {%- endfor %}
    {{- assay._unless_empty('assay_unsteady') }}
),

-- The first sums where they are steady, and the second elsewhere.
assay_sums as (
    select {{ (cell + ['']) | join(', ') | trim }}
        {%- for name in sums %}
        {%- set _, kind, i = name.split('_') %}
        {% if i in means and kind != 'n' and not weighted %}case when assay_n_{{ i }} > 1 then {{ name }} else 0 end as {% endif %}{{ name }},
        {%- endfor %}
        {%- for i in means %}
        {{ assay._double(0) if weighted else 'case when assay_n_' ~ i ~ ' = 1 then assay_s1_' ~ i ~ ' else 0 end' }} as assay_origin_{{ i }}
        {{- ',' if not loop.last }}
        {%- endfor %}
    from assay_sums_about_zero
    where not ({{ is_unsteady }})
    union all
    {{ assay._summed('assay_centred', cell, dict(sums, **origins)) }}
)
{%- endmacro %}
