{# CTEs that end in assay_roles: for each variant, the versions whose scores it is judged by, each with a flag for every role.

   own, full             the variant itself and the full table
   tested, control       its effect is tested - control
   reference             tested - reference is training noise
   drawn                 the random removal whose spread is its chance: its control, or for a repair that of its check
   repeats               how many repeats all of them have
   is_screened           with `auto`, it has too few for a test, and stands against its reference alone #}
{% macro _role_steps(scores, versions, study) -%}
{%- set auto = study.ablation.auto -%}
{%- set roles = {'own': 'assay_variant.version', 'full': "'full'", 'tested': 'assay_variant.tested', 'control': 'assay_variant.control',
    'reference': 'assay_variant.reference',
    'drawn': 'coalesce(nullif(assay_variant.control, assay_variant.reference), assay_variant.chance_from)'} -%}
-- The versions that have a role in the comparison of each variant.
assay_members as (
    select assay_variant.place, assay_member.scored_as
        {%- for role, version in roles.items() %},
        max(case when assay_member.version = {{ version }}{{ '\n           ' if role == 'drawn' }} then 1 else 0 end) as is_{{ role }}
        {%- endfor %}
    from {{ versions }} as assay_variant
    join {{ versions }} as assay_member on assay_member.version in (
        assay_variant.version, 'full', assay_variant.tested, assay_variant.control, assay_variant.reference, assay_variant.chance_from)
    where assay_variant.control is not null
    group by 1, 2
),
{% if auto %}
-- The repeats that they have in common, with the random removal and without it.
assay_common as (
    select assay_members.*,
        min(coalesce(n_trained, 0)) over (partition by place) as n_common,
        min(case when is_drawn = 0 then coalesce(n_trained, 0) end) over (partition by place) as n_fixed
    from assay_members
    left join (
        select version, max(repeat) + 1 as n_trained from {{ scores }} as assay_scores where {{ assay._is_own_score(study) }} group by 1
    ) as assay_trained on assay_trained.version = assay_members.scored_as
),

-- Short of the first look, a variant is only screened: its reference stands in for its control.
assay_roles as {{ assay._materialized() }} (
    {%- set is_screened = 'n_common < ' ~ assay._looks(study)[0] %}
    select place, scored_as, is_own, is_full, is_tested, is_reference, is_drawn,
        case when {{ is_screened }} then is_reference else is_control end as is_control,
        case when {{ is_screened }} then n_fixed else n_common end as repeats,
        case when {{ is_screened }} then 1 else 0 end as is_screened
    from assay_common
    where is_drawn = 0 or not {{ is_screened }}
)
{%- else %}
-- In a fixed plan every version has every repeat.
assay_roles as {{ assay._materialized() }} (
    select *, {{ study.ablation.repeats }} as repeats, 0 as is_screened from assay_members
)
{%- endif %}
{%- endmacro %}


{# A CTE, assay_changes, from assay_roles and assay_terms: the mean over repeats of tested - control (d) and of own - full (f),
   for each scored row, or for a bare number in each fold. #}
{% macro _change_step() -%}
-- The change in each scored row, or fold, as a mean over the repeats.
assay_changes as (
    select place, metric, assay_scope, assay_row, fold,
        sum((is_tested - is_control) * value / repeats) as d, sum((is_own - is_full) * value / repeats) as f
    from assay_terms
    join assay_roles on scored_as = version and repeat < repeats
    where is_own + is_full + is_tested + is_control > 0
    group by 1, 2, 3, 4, 5
)
{%- endmacro %}


{# What each variant changes in each scored row: variant, metric, assay_row, change. #}
{% macro _row_changes(scores, versions, holdout, study) -%}
with
{{- assay._term_steps(scores, holdout, study) }},

{{ assay._role_steps(scores, versions, study) }},

{{ assay._change_step() }}

select version as variant, metric, assay_row, case when abs(d) > 1e-12 * assay_largest then d else 0 end as change
from (select *, max(abs(d)) over (partition by metric) as assay_largest from assay_changes where assay_row is not null) as assay_rows
join {{ versions }} as assay_versions on assay_versions.place = assay_rows.place
{%- endmacro %}
