{# Each variant against its control, per metric, with the verdict and what would settle an open one.
   `contrasts` may be a table of _contrasts with the cells of `by`, so that this and _ablation_stratum_effects read the scores once. #}
{% macro _ablation_effects(scores, versions, holdout, study, contrasts=none) -%}
{%- set overall = 'select * from ' ~ contrasts ~ ' where assay_grain_number = 1' if contrasts else assay._contrasts(scores, versions, holdout, study) -%}
with
-- The test of each variant.
assay_verdicts as (
    {{ assay._verdicts(overall, versions, study) }}
),

{{ assay._settling_steps(study) }},

-- What a variant gains over the full table, if it clearly beats both that and its control.
assay_gains as (
    select *,
        case when verdict is not null then case when direction > 0 then full_low > 0 else full_high < 0 end end as beats_full,
        case when verdict = 'helps' and action <> 'corrupt' and case when direction > 0 then full_low else -full_high end > 0
            then delta_vs_full * direction end as gain,
        coalesce(decides, series, variant) as rivals
    from assay_explained
),

-- Its rivals are the other actions for its check, or the other settings of its sweep. It ties with the best of them if
-- the gap is within the margin of that one, and small: under the tolerance or a tenth of the gain.
assay_tied as (
    select *, max(gain) over (partition by metric, rivals) - gain <= least(
        first_value(full_margin) over (partition by metric, rivals order by gain desc nulls last, place),
        greatest(coalesce(tolerance, 0), max(gain) over (partition by metric, rivals) / 10)) as is_tied
    from assay_gains
)

select variant, metric, {{ assay._effect_columns() }},
    {{ assay._bigint('repeats') }} as repeats, beats_full,
    case when is_tied then {{ assay._bigint('row_number() over (partition by metric, rivals, is_tied order by n_removed, gain desc, place)') }}
        end as preference,
    settled_by, needed, reason
from assay_tied
order by {{ assay._sorted_text('metric') }}, place
{%- endmacro %}


{# The same in each cell, for the metrics that have a value in each row.
   The cells are those of `by`, or those of `cells`, a relation of assay_row, grain and stratum. #}
{% macro _ablation_stratum_effects(scores, versions, holdout, study, cells=true, contrasts=none) -%}
{%- set contrasts = contrasts or '(\n' ~ assay._contrasts(scores, versions, holdout, study, cells) ~ '\n)' -%}
select variant, metric, grain, stratum, n, {{ assay._effect_columns() }}
from (
{{ assay._verdicts('select * from ' ~ contrasts ~ ' as assay_all where is_bare = 0', versions, study, min_n=study.ablation.min_n) }}
) as assay_verdicts
order by {{ assay._sorted_text('metric') }}, place, assay_grain_number, {{ assay._sorted_text('stratum') }}
{%- endmacro %}


{% macro _effect_columns() -%}
n_removed, mean, sd, delta_vs_full, control_mean, delta, low, high, p, p_adjusted, verdict,
    paired_low, paired_high, paired_p, paired_p_adjusted, full_low, full_high, tested, control
{%- endmacro %}
