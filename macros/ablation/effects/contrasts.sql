{# The holdout's strata as columns beside assay_row: the `sql` that selects them, and `by` for those columns. #}
{% macro _holdout_strata(holdout, study) %}
    {% set columns, by = ['assay_row'], {} %}
    {% for stratum in assay._strata(study.ablation.by, study.place) %}
        {% do columns.append(stratum.sql ~ ' as assay_by_' ~ loop.index) %}
        {% do by.update({stratum.name: 'assay_by_' ~ loop.index}) %}
    {% endfor %}
    {% do return({'sql': 'select ' ~ columns | join(', ') ~ ' from ' ~ holdout, 'by': by}) %}
{% endmacro %}


{# Each variant's scores beside its control's and the full table's, per metric, and with a `holdout` per cell.

   s2, u2 and full_s2 are variances over repeats: of tested - control, tested - reference and variant - full.
   The two row_variance columns are those of the mean difference over holdout rows. Scores are subtracted
   row by row, so that equal scores differ by exactly 0 in whatever order an engine adds them. #}
{% macro _contrasts(scores, versions, holdout, study) -%}
{%- set held = assay._holdout_strata(holdout, study) if holdout else {'by': {}} -%}
{%- set strata = assay._strata(held.by, study.place) -%}
{%- set keys = ([''] + held.by.values() | list) | join(', ') -%}
{%- set roles = {'own': 'assay_variant.version', 'tested': 'assay_variant.tested', 'control': 'assay_variant.control',
    'reference': 'assay_variant.reference', 'whole': "'full'"} -%}
with assay_roles as (
    select assay_variant.version as variant, assay_member.scored_as
        {%- for role, version in roles.items() %},
        max(case when assay_member.version = {{ version }} then 1 end) as is_{{ role }}
        {%- endfor %}
    from {{ versions }} as assay_variant
    join {{ versions }} as assay_member on assay_member.version in ({{ roles.values() | join(', ') }})
    where assay_variant.control is not null
    group by 1, 2
),

assay_aligned as (
    select variant, metric, repeat, assay_row
        {%- for role in roles %},
        max(case when is_{{ role }} = 1 then value end) as {{ role }}
        {%- endfor %}
    from assay_roles
    join {{ scores }} as assay_scores on assay_scores.version = assay_roles.scored_as
    group by 1, 2, 3, 4
),

assay_differences as {{ assay._materialized() }} (
    select variant, metric, repeat, assay_aligned.assay_row{{ keys }}, own, control,
        tested - control as d, tested - reference as u, own - whole as f
    from assay_aligned
    {%- if holdout %}
    join ({{ held.sql }}) as assay_held on assay_held.assay_row = assay_aligned.assay_row
    {%- endif %}
),

assay_repeat_cells as (
    {{ assay._cells('assay_differences', strata,
        {'n': 'count(*)', 'own': 'sum(own)', 'control': 'sum(control)', 'd': 'sum(d)', 'u': 'sum(u)', 'f': 'sum(f)'},
        within=['variant', 'metric', 'repeat']) }}
),

assay_over_repeats as (
    select variant, metric, assay_grain_number, grain, stratum, {{ assay._bigint('max(n)') }} as n,
        avg(own / n) as mean, stddev_samp(own / n) as sd, avg(f / n) as delta_vs_full, avg(control / n) as control_mean, avg(d / n) as delta,
        var_samp(d / n) as s2, var_samp(u / n) as u2, var_samp(f / n) as full_s2
    from assay_repeat_cells
    group by 1, 2, 3, 4, 5
),

assay_row_means as (
    select variant, metric, assay_row{{ keys }}, avg(d) as d, avg(f) as f
    from assay_differences
    group by variant, metric, assay_row{{ keys }}
),

assay_row_cells as (
    {{ assay._cells('assay_row_means', strata,
        {'d_squares': 'sum(' ~ assay._power('d', 2) ~ ')', 'f_squares': 'sum(' ~ assay._power('f', 2) ~ ')'}, within=['variant', 'metric']) }}
)

select variant, metric, assay_grain_number, assay_over_repeats.grain, stratum, n,
    mean, sd, delta_vs_full, control_mean, delta, s2, u2, full_s2,
    {%- for name, squares, mean in [('row_variance', 'd_squares', 'delta'), ('full_row_variance', 'f_squares', 'delta_vs_full')] %}
    case when n > 1 then greatest(0, {{ squares }} / n - {{ assay._power(mean, 2) }}) / (n - 1) else 0 end as {{ name }}{{ ',' if loop.first }}
    {%- endfor %}
from assay_over_repeats
join assay_row_cells using (variant, metric, assay_grain_number, stratum)
{%- endmacro %}
