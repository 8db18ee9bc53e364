{# For each check, the action that its variants support on the primary metric, before the actions are trained together.
   `harms` is a list of relations with the columns of stratum_effects. #}
{% macro _ablation_choices(effects, harms, versions, study) -%}
{%- set primary = assay._primary_metric(study) -%}
{%- set checks = [] -%}
{%- for check in study.checks %}{% do checks.append([loop.index, check.name]) %}{% endfor -%}
with
-- The checks, in the order of the study.
assay_checks as (
    {{ assay._constant_rows({'check_place': 'bigint', 'check_name': 'text'}, checks or [[0, none]]) }}
),

-- The effects, of which those on the primary metric decide.
assay_effects as (
    select *, {{ 'metric = ' ~ assay._literal(primary) if primary else 'min(metric) over () = max(metric) over ()' }} as is_primary
    from {{ effects }} as assay_given
),

{{ assay._harm_steps(harms) }},

-- The other metrics that each variant hurts.
assay_side_effects as (
    select variant, {{ assay._joined_text('metric', ', ', 'metric_number') }} as hurt_metrics
    from (
        select variant, metric, row_number() over (order by {{ assay._sorted_text('metric') }}) as metric_number
        from assay_effects
        where not is_primary and verdict = 'hurts'
    ) as assay_hurt
    group by 1
),

-- The candidates of each check. One that was left out of the plan has a note, and no effect.
assay_candidates as (
    select decides, place, version, action, assay_versions.n_removed, n_repaired, note, control_name, verdict, beats_full, preference,
        delta_vs_full, gain, full_low, full_high, p, reason, harms, hurt_metrics,
        case when verdict in ('hurts', 'negligible') or (note is not null and assay_versions.n_removed + n_repaired = 0) then 0 else 1 end as is_open
    from {{ versions }} as assay_versions
    left join (
        select variant, control as control_name, verdict, beats_full, preference, delta_vs_full, full_low, full_high, p, reason,
            delta_vs_full * {{ assay._direction(study) }} as gain
        from assay_effects
        where is_primary
    ) as assay_primary on assay_primary.variant = version
    left join assay_harms on assay_harms.variant = version
    left join assay_side_effects on assay_side_effects.variant = version
    where decides is not null
),

-- A removal leaves the faulty values of new rows as they are, so one that is preferred gives way to a repair that gains as much.
-- Such a repair has no verdict where one huge error is most of its gain, since that error is also most of its noise.
assay_weighed as (
    select *, case when action = 'repair' and verdict = 'inconclusive'
        and gain >= max(case when action = 'remove' and preference is not null then gain end) over (partition by decides)
        and count(case when action = 'repair' then preference end) over (partition by decides) = 0 then gain end as gain_in_place
    from assay_candidates
),

-- The one that speaks for its check: of those tied for the best, the one that loses fewest rows, and then one that harms nobody.
-- Where none helps, it is the open one that comes nearest to a verdict.
assay_ranked as (
    select *, count(preference) over (partition by decides) as n_tied, count(case when note is null then 1 end) over (partition by decides) as n_tried,
        row_number() over (partition by decides order by gain_in_place desc nulls last,
            case when preference is not null then n_removed end nulls last,
            case when preference is not null and harms is not null then 1 else 0 end, preference,
            case when note is null then 0 else 1 end, is_open desc, p nulls last, place) as candidate_rank
    from assay_weighed
)

select check_name,
    case when preference is not null or gain_in_place is not null then action when is_open = 0 then 'keep' else 'undecided' end as action,
    case when note is null then version end as variant, delta_vs_full as delta, full_low as low, full_high as high, harms,
    concat_ws(' ',
        case
            when version is null then 'No variant tests this check alone. Add the strategy drop_each.'
            when note is not null and is_open = 0 then 'No training row fails it.'
            when note is not null then 'It was not tried, since ' || note || '.'
            when gain_in_place is not null
                then 'Removing its rows clearly beats the full table. This repair gains as much or more, loses no row, and also mends new rows.'
            when preference is not null then case when action = 'remove' then 'Removing its rows' else 'This repair' end
                || ' clearly beats the full table' || case when control_name = 'full' then '.' else ', and removing as many rows at random.' end
            when verdict = 'hurts' then case when n_tried > 1 then 'Every action hurts or is negligible.'
                when action = 'remove' then 'Removing its rows hurts.' else 'The repair hurts.' end
            when verdict = 'negligible' then case when n_tried > 1 then 'Every action hurts or is negligible.'
                else 'The change is within the tolerance.' end
            when verdict = 'helps' then 'It beats removing as many rows at random, but not clearly the full table.'
            when verdict is not null then 'There is no clear effect.'
            when reason is null then {{ assay._literal('The primary metric is not defined in every evaluation.' if primary
                else 'The hook gives several metrics. Name the one to decide on as metric.') }}
            end,
        case when n_tied > 1 then 'Of the ' || {{ assay._text('n_tied') }} || ' actions that cannot be told apart, none loses fewer rows.' end,
        case when gain_in_place is null then reason end,
        case when harms is not null and verdict <> 'hurts' then 'It hurts some rows: see harms.' end,
        case when verdict <> 'hurts' then 'It hurts ' || hurt_metrics || '.' end) as reason
from assay_checks
left join assay_ranked on decides = check_name and candidate_rank = 1
where check_name is not null
order by check_place
{%- endmacro %}


{# CTEs that end in assay_harms: for each variant, the cells and slices that it hurts on the primary metric, as text. #}
{% macro _harm_steps(harms) -%}
-- The cells and slices that a variant hurts.
assay_hurt_cells as (
    select variant, stratum, max(abs(delta)) as loss
    from (
        {%- for relation in harms %}
        {{ 'union all\n        ' if not loop.first -}}
        select variant, metric, stratum, delta from {{ relation }} as assay_cells where verdict = 'hurts' and stratum <> 'overall'
        {%- else %}
        select variant, metric, metric as stratum, delta from assay_effects where false
        {%- endfor %}
    ) as assay_hurt
    where metric in (select metric from assay_effects where is_primary)
    group by 1, 2
),

-- A crossed cell goes unnamed where a named cell covers it.
assay_named_cells as (
    select assay_cell.variant, assay_cell.stratum,
        row_number() over (order by assay_cell.loss desc, {{ assay._sorted_text('assay_cell.stratum') }}) as harm_number
    from assay_hurt_cells as assay_cell
    left join assay_hurt_cells as assay_wider on assay_wider.variant = assay_cell.variant and assay_wider.stratum <> assay_cell.stratum
        and position(', ' || assay_wider.stratum || ', ' in ', ' || assay_cell.stratum || ', ') > 0
    where assay_wider.variant is null
),

-- Their names, the worst first.
assay_harms as (
    select variant, {{ assay._joined_text('stratum', '; ', 'harm_number') }} as harms from assay_named_cells group by 1
)
{%- endmacro %}
