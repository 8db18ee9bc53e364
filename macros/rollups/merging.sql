{# CTEs that end in assay_moments: one row per `cell` of assay_rolled_up, which holds it in parts.

   A part is a unit, which counts as one value and has the mean weight of its rows, or else a finest cell. Before the parts
   of a mean are added up, their sums are moved to one centre, which lies among the cell's values. #}
{% macro _merged_moments(cell, metrics, weighted, by_unit) -%}
{%- set columns, centres, far = {}, {}, [] -%}
{%- for name in assay._metric_sums(metrics, weighted, by_unit) %}{% do columns.update({name: assay._double(name)}) %}{% endfor -%}
{%- for metric in metrics -%}
    {%- set i, origin = loop.index, 'assay_origin_' ~ loop.index -%}
    {%- if by_unit -%}
        {%- set size = assay._double('nullif(assay_' ~ ('s0_' if weighted else 'n_') ~ i ~ ', 0)') -%}
        {%- do columns.update({origin: assay._double('assay_s1_' ~ i) ~ ' / ' ~ size}) -%}
        {%- do columns.update({'assay_share_' ~ i: size ~ ' / nullif(assay_n_' ~ i ~ ', 0)'} if weighted else {}) -%}
        {%- do centres.update({} if metric.is_rate else {'assay_centre_' ~ i: 'avg(' ~ origin ~ ')'}) -%}
    {%- elif not metric.is_rate -%}
        {%- do columns.update({origin: origin}) -%}
        {%- do centres.update({'assay_centre_' ~ i: 'avg(nullif(' ~ origin ~ ', 0))'}) -%}
        {%- do far.append(origin ~ ' <> 0') -%}
    {%- endif -%}
{%- endfor -%}
-- The sums of each {{ 'unit' if by_unit else 'part' }} of a cell.
assay_parts as (
    select {{ cell | join(', ') }}
        {%- for name, sql in columns.items() %},
        {{ sql }} as {{ name }}
        {%- endfor %}
    from assay_rolled_up
),
{%- if centres %}

-- A centre for the values of each cell.
assay_centres as (
    {{ assay._with_group_values('assay_parts', cell, centres, far | join('\n            or ') or 'true') }}
),

-- How far each part lies from it.
assay_distances as (
    select *
        {%- for centre in centres %},
        {{ centre | replace('centre', 'origin') }} - coalesce({{ centre }}, 0) as {{ centre | replace('centre', 'd') }}
        {%- endfor %}
    from assay_centres
),
{%- endif %}

-- The parts added up.
assay_moments as (
    select {{ cell | join(', ') }}
        {%- for metric in metrics %}
        {%- set i = loop.index %}
        {%- for name, sql in (assay._unit_moments(metric, i, weighted) if by_unit else assay._row_moments(metric, i, weighted)).items() %},
        {{ sql }} as assay_{{ name }}_{{ i }}
        {%- endfor %}
        {%- endfor %}
    from {{ 'assay_distances' if centres else 'assay_parts' }}
    group by {{ cell | join(', ') }}
)
{%- endmacro %}


{# The figures of metric i, as aggregates over the finest cells. #}
{% macro _row_moments(metric, i, weighted) %}
    {% set n, d = 'assay_n_' ~ i, 'assay_d_' ~ i %}
    {% set s = ['assay_s0_' ~ i if weighted else n, 'assay_s1_' ~ i, 'assay_s2_' ~ i, 'assay_s3_' ~ i] %}
    {% set total = s[1] if metric.is_rate else s[1] ~ ' + ' ~ s[0] ~ ' * assay_origin_' ~ i %}
    {% set figures = {'n': 'sum(' ~ n ~ ')', 'units': 'sum(' ~ n ~ ')', 'point': 'sum(' ~ total ~ ') / nullif(sum(' ~ s[0] ~ '), 0)'} %}
    {% do figures.update({'k': 'sum(' ~ ('assay_k_' ~ i if weighted else s[1]) ~ ')'} if metric.is_rate else {}) %}
    {% for letter, sums in [('m', s), ('r', ['assay_q0_' ~ i, 'assay_q1_' ~ i, 'assay_q2_' ~ i] if weighted else [])] if weighted or not metric.is_rate %}
        {% for sum in sums %}
            {% do figures.update({letter ~ loop.index0: 'sum(' ~ (sum if metric.is_rate else assay._moved_sum(sums[:loop.index], d)) ~ ')'}) %}
        {% endfor %}
    {% endfor %}
    {% do return(figures) %}
{% endmacro %}


{# The sum of (x + d) to a power, by the binomial theorem, from `sums`: those of x to each power from 0 up to it. #}
{% macro _moved_sum(sums, d) %}
    {% set moved = namespace(sql=sums[0]) %}
    {% for sum in sums[1:] %}
        {% set moved.sql = ('' if loop.last else loop.length ~ ' * ') ~ sum ~ ' + ' ~ d ~ ' * (' ~ moved.sql ~ ')' %}
    {% endfor %}
    {% do return(moved.sql) %}
{% endmacro %}


{# The figures of metric i, as aggregates over units. #}
{% macro _unit_moments(metric, i, weighted) %}
    {% set n, mean, share = 'assay_n_' ~ i, 'assay_origin_' ~ i, 'assay_share_' ~ i %}
    {% set d = mean if metric.is_rate else 'assay_d_' ~ i %}
    {% set k = 'sum(assay_' ~ ('k_' if weighted else 's1_') ~ i ~ ')' %}
    {% set figures = {'n': 'sum(' ~ n ~ ')', 'units': 'count(' ~ mean ~ ')'} %}
    {% do figures.update({'k': k} if metric.is_rate else {}) %}
    {% if metric.is_rate and not weighted %}
        {# For units of one size the rate is k / n, which unlike a sum of fractions is exact. #}
        {% do figures.update({'variance': 'var_samp(' ~ mean ~ ')', 'point': 'case when nullif(max(' ~ n ~ '), 0) * ' ~ figures.units ~ ' = ' ~ figures.n
            ~ '\n            then ' ~ k ~ ' / nullif(' ~ figures.n ~ ', 0) else avg(' ~ mean ~ ') end'}) %}
        {% do return(figures) %}
    {% endif %}
    {% do figures.update({'m0': 'sum(' ~ share ~ ')', 'r0': 'sum(' ~ assay._power(share, 2) ~ ')'} if weighted else {'m0': figures.units}) %}
    {% for power in [d, assay._power(d, 2), assay._power(d, 3)] %}
        {% do figures.update({'m' ~ loop.index: 'sum(' ~ (share ~ ' * ' if weighted else '') ~ power ~ ')'}) %}
        {% do figures.update({'r' ~ loop.index: 'sum(' ~ assay._power(share, 2) ~ ' * ' ~ power ~ ')'} if weighted and not loop.last else {}) %}
    {% endfor %}
    {% do figures.update({'point': ('' if metric.is_rate else 'max(assay_centre_' ~ i ~ ') + ') ~ figures.m1 ~ ' / nullif(' ~ figures.m0 ~ ', 0)'}) %}
    {% do return(figures) %}
{% endmacro %}
