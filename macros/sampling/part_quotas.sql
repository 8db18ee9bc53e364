{# The steps up to assay_draw_quotas, from a relation that has assay_count rows of a stratum in each row. It has a row
   per stratum: its columns, assay_stratum, assay_size, and assay_quota_1..., the rows that it owes each part. #}
{% macro _quota_steps(request, counts) -%}
{{ assay._strata_step(request, counts) }},

{% if request.macro == 'split' -%}
{{ assay._split_quota_steps(request) }}
{%- elif request.macro == 'folds' -%}
{{ assay._fold_quota_steps(request) }}
{%- else -%}
{{ assay._sample_quota_steps(request) }},

-- A sample is the first of two parts.
assay_draw_quotas as {{ assay._materialized() }} (
    select {{ assay._wrapped(request.columns | list) }}, assay_stratum, assay_size,
        assay_quota as assay_quota_1, assay_size - assay_quota as assay_quota_2
    from assay_sample_quotas
)
{%- endif %}
{%- endmacro %}


{% macro _strata_step(request, counts) -%}
{%- set columns = assay._wrapped(request.columns | list) -%}
-- The size of each stratum, and text that stands for its values.
assay_draw_strata as {{ assay._materialized() }} (
    select {{ columns }}, {{ assay._bigint('sum(assay_count)') }} as assay_size,
        {{ assay._stratum_identity(request.columns, request.strata) }} as assay_stratum
    from {{ counts }}
    group by {{ columns }}
)
{%- endmacro %}


{# Parts are filled from the smallest, each by largest remainder over the rows still free. #}
{% macro _split_quota_steps(request) %}
{%- set columns = assay._wrapped(request.columns | list) -%}
{%- set last = request.weights | length -%}
{%- set weights = [] -%}
{%- for weight in request.weights %}{% do weights.append('(' ~ loop.index ~ ', ' ~ assay._bigint(weight) ~ ')') %}{% endfor -%}
-- The shares of the parts, from the smallest, and the rows to share out.
assay_part_shares as (
    select assay_part, assay_size, (select {{ assay._bigint('sum(assay_size)') }} from assay_draw_strata) as assay_total
    from (values {{ assay._wrapped(weights) }}) as assay_weights (assay_part, assay_size)
),

{{ assay._remainder_steps('assay_part_sizes', 'assay_part_shares', [], ties='assay_part') }},

-- At first every row is free.
assay_filled_0 as (
    select {{ columns }}, assay_stratum, assay_size as assay_all, assay_size as assay_free,
        {{ assay._each_part(last - 1, 'assay_total_#') }}
    from assay_draw_strata
    cross join (
        select {{ assay._each_part(last - 1, 'max(case when assay_part = # then assay_quota end) as assay_total_#') }}
        from assay_part_sizes
    ) as assay_totals
),
{%- for part in range(1, last) %}

{{ assay._filling_steps(request, part) }},
{%- endfor %}

-- The last part takes the rest.
assay_draw_quotas as {{ assay._materialized() }} (
    select {{ columns }}, assay_stratum, assay_all as assay_size,
        {{ assay._each_part(last - 1, 'assay_quota_#') }}, assay_free as assay_quota_{{ last }}
    from assay_filled_{{ last - 1 }}
)
{%- endmacro %}


{% macro _filling_steps(request, part) %}
{%- set kept = request.columns | list + ['assay_stratum', 'assay_all'] -%}
{%- for other in range(1, request.parts | length) -%}
    {%- do kept.append(('assay_quota_' if other < part else 'assay_total_') ~ other) -%}
{%- endfor -%}
{%- set kept = assay._wrapped(kept) -%}
{%- set salt = assay._salt('split ties ' ~ part, request.seed) -%}
{%- set steps -%}
-- Part {{ part }} is shared among the strata in proportion to their free rows.
assay_free_{{ part }} as (
    select {{ kept }}, assay_free,
        assay_free as assay_size, assay_total_{{ part }} as assay_total
    from assay_filled_{{ part - 1 }}
),

{{ assay._remainder_steps('assay_shared_' ~ part, 'assay_free_' ~ part, [], salt) }}
{%- if request.least %},

-- The fewest and the most rows that a stratum may give, if every part is to have its minimum.
assay_bounds_{{ part }} as (
    select *, {{ assay._part_minimum(request, 'assay_all') }} as assay_low,
        assay_free - {{ request.parts | length - part }} * {{ assay._part_minimum(request, 'assay_all') }} as assay_high
    from assay_shared_{{ part }}
),

-- Each stratum gives its minimum. The rest of the part is shared again, by what each would have given beyond that.
assay_beyond_{{ part }} as (
    select {{ kept }}, assay_free, assay_low, assay_high,
        greatest(least(assay_quota, assay_high) - assay_low, 0) as assay_size,
        greatest(assay_total - {{ assay._bigint('sum(assay_low) over ()') }}, 0) as assay_total
    from assay_bounds_{{ part }}
),

{{ assay._remainder_steps('assay_raised_' ~ part, 'assay_beyond_' ~ part, [], salt) }}
{%- endif %}
{%- endset -%}
{%- set quota = 'least(assay_low + assay_quota, assay_high)' if request.least else 'assay_quota' -%}
{%- set select -%}
select {{ kept }},
        {{ quota }} as assay_quota_{{ part }}, assay_free - {{ quota }} as assay_free
    from {{ 'assay_raised_' if request.least else 'assay_shared_' }}{{ part }}
{%- endset -%}
{{ assay._chain(steps, 'The quota of part ' ~ part ~ ', and the rows that stay free.', 'assay_filled_' ~ part, select) }}
{%- endmacro %}


{# The rows that each part of a split must get from a stratum of this size. #}
{% macro _part_minimum(request, size) %}
    {% do return('least(' ~ assay._whole_division(size, request.parts | length) ~ ', ' ~ request.least ~ ')') %}
{% endmacro %}


{% macro _fold_quota_steps(request) %}
{%- set k = request.parts | length -%}
-- Places are dealt to the folds in turn, and each stratum goes on from where the one before it stopped.
assay_draw_dealt as (
    select *, ({{ assay._bigint('sum(assay_size) over (order by\n        ' ~ assay._stratum_order(assay._salt('folds ties', request.seed))
        ~ '\n        rows unbounded preceding)') }} - assay_size) % {{ k }} as assay_start
    from assay_draw_strata
),

-- The places that each fold gets.
assay_draw_quotas as {{ assay._materialized() }} (
    select {{ assay._wrapped(request.columns | list) }}, assay_stratum, assay_size
        {%- for fold in range(k) %},
        {{ assay._whole_division('assay_size', k) }} + case when ({{ fold + k }} - assay_start) % {{ k }} < assay_size % {{ k }}
            {{- ' then 1 else 0 end' }} as assay_quota_{{ fold + 1 }}
        {%- endfor %}
    from assay_draw_dealt
)
{%- endmacro %}
