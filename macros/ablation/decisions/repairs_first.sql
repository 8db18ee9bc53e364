{# The choices, in which a removal that clearly helps gives way to a repair of its check that gains at least as much.

   A removal leaves the faulty values of new rows as they are, and a model that never saw such values can be wildly wrong on them.
   A repair prevents that. But where one huge error is most of its gain, that error is also most of its noise, and it gets no verdict. #}
{% macro _choices_with_repairs_first(effects, harms, versions, study) -%}
{%- if not study.ablation.repairs -%}
    {%- do return(assay._ablation_choices(effects, harms, versions, study)) -%}
{%- endif -%}
-- The gain of each action over the full table.
with assay_action_gains as (
    select variant, metric, decides, place, action, preference, verdict, delta_vs_full * {{ assay._direction(study) }} as gain
    from (select variant, metric, preference, verdict, delta_vs_full from {{ effects }} as assay_given) as assay_tested
    join (select version, decides, place, action from {{ versions }} as assay_listed) as assay_actions on version = variant
    where decides is not null
),

-- The repairs that take the place of a removal.
assay_promoted as (
    select variant as promoted, metric as promoted_on
    from (
        select *, row_number() over (partition by decides, metric, action order by gain desc nulls last, place) as gain_rank,
            max(case when preference is not null and action = 'remove' then gain end) over (partition by decides, metric) as removal_gain,
            count(case when action = 'repair' then preference end) over (partition by decides, metric) as n_preferred_repairs
        from assay_action_gains
    ) as assay_weighed
    where action = 'repair' and verdict = 'inconclusive' and gain_rank = 1 and gain >= removal_gain and n_preferred_repairs = 0
),

-- The effects, in which those repairs tie with their removals.
assay_preferred as (
    select variant, metric, control, verdict, beats_full, delta_vs_full, full_low, full_high, p, reason,
        case when promoted is null then preference else 1 end as preference
    from {{ effects }} as assay_given
    left join assay_promoted on promoted = variant and promoted_on = metric
)

select check_name, action, variant, delta, low, high, harms,
    case when promoted is null or action <> 'repair' then reason
        else 'Removing its rows clearly beats the full table. This repair gains at least as much, loses no row, and also mends new rows.' end as reason
from (
{{ assay._ablation_choices('assay_preferred', harms, versions, study) }}
) as assay_chosen
left join assay_promoted on promoted = variant
    {%- if assay._primary_metric(study) %} and promoted_on = {{ assay._literal(assay._primary_metric(study)) }}{% else %} and false{% endif %}
{%- endmacro %}
