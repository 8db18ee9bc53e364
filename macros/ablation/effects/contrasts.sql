{# All that the test needs of the scores, for each variant (by its `place`) and metric, and cell. `cells` is none for the holdout as
   a whole, true for the cells of `by`, or a relation of assay_row, grain and stratum, in which a row may have several cells.

   s2, u2, x2, full_s2   variances over repeats: of tested - control, tested - reference, tested - drawn and own - full
   row_variance          of delta, from which rows were scored; full_row_variance is that of delta_vs_full, and row_df is for both
   n, n_rows             the terms in a score, and the rows behind them: for a bare number the holdout, if there is one
   other_delta, other_se the mean of tested - control over the other holdouts, if all have been trained, and its standard error
   pair                  the same for variants whose tested and control have the same rows #}
{% macro _contrasts(scores, versions, holdout, study, cells=none) -%}
{%- set ablation = study.ablation -%}
{%- set holdout = holdout if ablation.holdout_kind else none -%}
{%- set by = assay._holdout_strata(holdout, study).by if holdout and cells is true else {} -%}
{%- set is_listed = cells not in [none, true] -%}
{%- set strata = none if is_listed else assay._strata(by, study.place) -%}
{%- set grouped = holdout and assay._holdout_groups(study) -%}
{%- set in_scope = 'assay_scope in (0, assay_grain_number) and (is_bare = 0 or assay_grain_number = 1)' -%}
{%- set cell = 'place, metric, assay_grain_number, stratum' -%}
{%- set differences = {'d': ['tested', 'control'], 'u': ['tested', 'reference'], 'x': ['tested', 'drawn'], 'f': ['own', 'full']} -%}
with
{%- if is_listed %}
-- The cells. Since they may overlap, each is a grain of its own.
assay_listed as {{ assay._materialized() }} (
    select assay_row, grain, stratum,
        dense_rank() over (order by {{ assay._sorted_text('grain') }}, {{ assay._sorted_text('stratum') }}) + 1 as assay_grain_number
    from {{ cells }} as assay_given_cells
),
{% endif %}
{{- assay._term_steps(scores, holdout, study, 'assay_listed' if is_listed else cells) }},

{{ assay._role_steps(scores, versions, study) }},

{{ assay._change_step() }},
{% for name, columns in [('terms', by.values() | list), ('changes', by.values() | list + (['assay_group'] if grouped else []))] %}
-- The {{ name }}, with what places them in a cell.
assay_placed_{{ name }} as {{ assay._not_materialized() }} (
    select assay_{{ name }}.*, case when assay_{{ name }}.assay_row is null then 1 else 0 end as is_bare{{ ([''] + columns) | join(', ') }}
    from assay_{{ name }}
    {%- if columns %}
    left join assay_held on assay_held.assay_row = assay_{{ name }}.assay_row
    {%- endif %}
),
{% endfor %}
-- The sums of each version, repeat and cell.
assay_sums as (
    {{ assay._cell_sums('assay_placed_terms', strata, {'n': 'count(*)', 'total': 'sum(value)', 'size': 'sum(abs(value))'},
        within=['version', 'repeat', 'metric', 'assay_scope', 'is_bare']) }}
),

-- The scores of each comparison side by side, repeat by repeat.
assay_aligned as (
    select {{ cell }}, grain, repeat, max(n) as n, max(is_bare) as is_bare,
        max(repeats) as repeats, max(is_screened) as is_screened,
        1e-12 * max(size / n) as rounding,
        max(case when is_tested = 1 then scored_as end) as tested_as, max(case when is_control = 1 then scored_as end) as control_as
        {%- for role in ['own', 'full', 'tested', 'control', 'reference', 'drawn'] %},
        max(case when is_{{ role }} = 1 then total / n end) as {{ role }}_score
        {%- endfor %}
    from assay_sums
    join assay_roles on scored_as = version and repeat < repeats
    where {{ in_scope }}
    group by 1, 2, 3, 4, 5, 6
),

-- Their differences. Engines add in any order, so one within the rounding of a sum is 0.
assay_differences as (
    select *
        {%- for name, (first, second) in differences.items() %},
        case when abs({{ first }}_score - {{ second }}_score) <= rounding then 0 else {{ first }}_score - {{ second }}_score end as {{ name }}
        {%- endfor %}
    from assay_aligned
),

-- Means and variances over repeats. They count only where every repeat defines the metric.
assay_over_repeats as (
    select {{ cell }}, grain, {{ assay._bigint('max(n)') }} as n, max(is_bare) as is_bare,
        max(repeats) as repeats, max(is_screened) as is_screened,
        max(tested_as) as tested_as, max(control_as) as control_as, max(rounding) as rounding, count(d + f) as n_defined,
        avg(own_score) as mean, stddev_samp(own_score) as sd, avg(f) as delta_vs_full, avg(control_score) as control_mean, avg(d) as delta,
        var_samp(d) as s2, var_samp(u) as u2, var_samp(x) as x2, var_samp(f) as full_s2
    from assay_differences
    group by 1, 2, 3, 4, 5
),

-- The sums of the changes in each cell{{ ' and group' if grouped }}.
assay_change_sums as (
    {{ assay._cell_sums('assay_placed_changes', strata,
        {'n': 'count(*)', 'd': 'sum(d)', 'f': 'sum(f)', 'dd': 'sum(' ~ assay._power('d', 2) ~ ')', 'ff': 'sum(' ~ assay._power('f', 2) ~ ')'},
        within=['place', 'metric', 'assay_scope', 'is_bare'] + (['assay_group'] if grouped else [])) }}
),

{{ assay._row_variance_step(cell, in_scope, grouped) }}
{%- if ablation.holdout_kind == 'share' %},

-- The effect on the other holdouts.
assay_over_holdouts as (
    select place, metric, avg(d) as other_delta, stddev_samp(d) / sqrt({{ assay._double('count(*)') }}) as other_se
    from (
        select place, metric, fold, max(case when is_tested = 1 then value end) - max(case when is_control = 1 then value end) as d
        from {{ scores }} as assay_scores
        join assay_roles on scored_as = version
        where fold is not null and assay_row is null and repeat = 0
        group by 1, 2, 3
    ) as assay_other_changes
    group by 1, 2
    having count(d) = {{ assay._other_holdouts() }}
)
{%- endif %}

select {{ cell }}, grain, n, is_bare, repeats, is_screened, rounding,
    min(place) over (partition by metric, assay_grain_number, stratum, tested_as, control_as) as pair,
    case when is_bare = 0 then n else {{ 'nullif((select count(*) from assay_held), 0)' if holdout else 'null' }} end as n_rows,
    mean, sd, delta_vs_full, control_mean, delta, s2, u2, x2, full_s2, row_variance, full_row_variance, row_df,
    {%- for name in ['other_delta', 'other_se'] %}
    {{ assay._double('null') ~ ' as ' if ablation.holdout_kind != 'share' }}{{ name }}{{ ',' if loop.first }}
    {%- endfor %}
from assay_over_repeats
join assay_over_rows using ({{ cell }})
{%- if ablation.holdout_kind == 'share' %}
left join assay_over_holdouts using (place, metric)
{%- endif %}
where n_defined = repeats
{%- endmacro %}


{# _cells for `strata`, or where that is none the same for the cells in assay_listed. #}
{% macro _cell_sums(source, strata, measures, within) -%}
    {%- if strata is not none -%}
        {{ assay._cells(source, strata, measures, within=within) }}
    {%- else -%}
    select {{ within | join(', ') }}, assay_grain_number, grain, stratum
        {%- for name, sql in measures.items() %},
        {{ sql }} as {{ name }}
        {%- endfor %}
    from {{ source }}
    join assay_listed on assay_listed.assay_row = {{ source }}.assay_row and assay_scope in (0, assay_grain_number)
    group by {{ within | join(', ') }}, assay_grain_number, grain, stratum
    {%- endif -%}
{%- endmacro %}


{# The CTE assay_over_rows, from assay_change_sums. The rows of a group change together, so with groups the variance is that
   between groups (Liang and Zeger's), unless that between rows is the greater. #}
{% macro _row_variance_step(cell, in_scope, grouped) -%}
-- The variance of the mean change that comes from which rows were scored.
assay_over_rows as (
    select {{ cell }}, {{ 'case when count(*) > 1 then count(*) else sum(n) end' if grouped else 'sum(n)' }} - 1 as row_df
        {%- for name, change in [('row_variance', 'd'), ('full_row_variance', 'f')] %},
        {%- set mean = '(sum(' ~ change ~ ') / sum(n))' %}
        {%- set square = assay._power(mean, 2) %}
        case when sum(n) = 1 then 0 else greatest(0,
            (sum({{ change * 2 }}) / sum(n) - {{ square }}) / (sum(n) - 1)
            {%- if grouped %},
            (sum({{ assay._power(change, 2) }}) - 2 * {{ mean }} * sum({{ change }} * n)
                + {{ square }} * sum(n * n))
                / sum(n) / sum(n) * case when count(*) > 1 then {{ assay._double('count(*)') }} / (count(*) - 1) else 0 end
            {%- endif %}) end as {{ name }}
        {%- endfor %}
    from assay_change_sums
    where {{ in_scope }}
    group by 1, 2, 3, 4
)
{%- endmacro %}


{# How many other holdouts confirm a verdict on bare numbers, where assay drew the holdout. #}
{% macro _other_holdouts() %}
    {% do return(5) %}
{% endmacro %}
