{# CTEs that end in assay_variances: each row of the select `contrasts`, with the three kinds of chance in its effect. #}
{% macro _variance_steps(contrasts, versions) -%}
{%- set cell = 'partition by metric, assay_grain_number, stratum' -%}
{%- set smaller = 'over (' ~ cell ~ ' order by size)' -%}
{%- set steps -%}
-- The differences between each variant and its control.
assay_contrasts as (
    {{ assay._resolved_apart(contrasts) }}
),

-- Each contrast with its variant. The spread of a random removal grows with its size, here its rows plus ten.
assay_sized as (
    select assay_contrasts.*, assay_variant.version as variant, assay_variant.n_removed, assay_variant.check_name, assay_variant.series,
        assay_variant.decides, assay_variant.action, assay_variant.tested, assay_drawn.version as drawn,
        case when is_screened = 1 then assay_variant.reference else assay_variant.control end as control,
        {{ assay._double('coalesce(assay_drawn.n_drawn, nullif(assay_variant.n_repaired, 0)) + 10') }} as size,
        {{ assay._double('repeats - 1') }} as paired_df
    from assay_contrasts
    join {{ versions }} as assay_variant on assay_variant.place = assay_contrasts.place
    left join {{ versions }} as assay_drawn
        on assay_drawn.version = coalesce(nullif(assay_variant.control, assay_variant.reference), assay_variant.chance_from)
),

-- Each random removal that was trained weighs as much as its repeats, however many variants share it.
-- Its excess is its variance beyond training noise, unless the two differ only by rounding.
assay_weighed as (
    select *, case when x2 is null then 0 else (paired_df + 1) / count(x2) over ({{ cell }}, drawn) end as weight,
        case when abs(x2 - u2) > 1e-12 * u2 then x2 - u2 else 0 end as excess,
        {{ assay._double('count(case when place = pair then 1 end) over (' ~ cell ~ ')') }} as n_variants
    from assay_sized
),

-- The spread between draws, beyond training noise, that all the controls show for a removal of this size.
-- A larger control is scaled down. A smaller one is scaled up only for a variant that has none of its own.
assay_pooled as (
    select *, sum(weight) over ({{ cell }}) as pool_weight,
        case when size is null or sum(weight) over ({{ cell }}) = 0 then 0 else greatest(0,
            size * sum(weight * excess / size) over ({{ cell }})
            - case when x2 is null then 0 else size * sum(weight * excess / size) {{ smaller }}
                - sum(weight * excess) {{ smaller }} end
        ) / sum(weight) over ({{ cell }}) end as pooled_variance
    from assay_weighed
),

-- A few draws often miss a long tail, and many variants are judged far into it, so the pooled spread counts up to twice.
assay_draws as (
    select *,
        pooled_variance * (1 + greatest(least(1, 5 / (paired_df + 1)), 1 - 1 / n_variants)) as chance_floor,
        greatest(0, coalesce(x2 - greatest(0, 1 - 2 / sqrt(paired_df + 1)) * u2, 0)) as draw_variance
    from assay_pooled
),

-- The removal of a few rows has a long tail however often it is drawn, and so few degrees of freedom.
-- Training noise has no such tail, so they grow with the share of that noise, though little among many variants.
assay_tails as (
    select *, case when size is null or greatest(pooled_variance, excess) <= 1e-3 * u2 then 1000
        else floor(1e-7 + floor(2 + size / 10) * (1 + u2 / greatest(pooled_variance, excess) / n_variants)) end as tail_df
    from assay_draws
)
{%- endset -%}
{%- set select -%}
    select *,
        s2 / repeats as paired_variance,
        s2 / repeats + case when is_screened = 1 then 0 else greatest(draw_variance, chance_floor) end as repeat_variance,
        case when is_screened = 1 then paired_df else least(paired_df, tail_df) end as repeat_df,
        case when is_screened = 1 then chance_floor else 0 end as screen_variance,
        full_s2 / repeats as full_variance,
        case when action = 'corrupt' or is_bare = 1 then 0 else row_variance end as holdout_variance,
        case when action = 'corrupt' or is_bare = 1 then 0 else full_row_variance end as full_holdout_variance,
        case when action = 'corrupt' or is_bare = 0 then 0 else row_variance end as fold_variance
    from assay_tails
{%- endset -%}
{{ assay._chain(steps, 'The variances of an effect. An injection is drawn anew in each repeat, and its claim is about the rows that were scored.',
    'assay_variances', select) }}
{%- endmacro %}


{# The degrees of freedom of a sum of variances, from [variance, its degrees of freedom] pairs, rounded
   down. The nudge keeps a whole number from falling to the one below by a rounding error.
   With `exponent` 1 each part counts by its share, not the square of that, so a part with a long tail is not drowned by the others. #}
{% macro _satterthwaite(parts, exponent=2) -%}
    {%- set total = '(' ~ parts | map('first') | join(' + ') ~ ')' -%}
    case when {{ total }} > 0 then floor(1e-7 + 1 / (
        {%- for variance, df in parts %}
            {{ '+ ' if not loop.first }}case when {{ variance }} > 1e-30 * {{ total }}
                then power({{ variance }} / {{ total }}, {{ exponent }}) / nullif({{ df }}, 0) else 0 end
        {%- endfor %}))
            else {{ parts[0][1] }} end
{%- endmacro %}
