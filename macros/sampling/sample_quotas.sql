{# The steps from assay_draw_strata to assay_sample_quotas, which has the stratum's columns, assay_stratum, assay_size,
   assay_quota, and assay_asked: the rows that the request would take from a stratum large enough. #}
{% macro _sample_quota_steps(request) %}
{%- set columns = assay._wrapped(request.columns | list) -%}
{%- if request.allocation is mapping -%}
{{ assay._listed_steps(request) }},

-- A stratum that is not listed gets no rows.
assay_sample_quotas as (
    select {{ columns }}, assay_stratum, assay_size,
        least(coalesce(assay_asked, 0), assay_size) as assay_quota, coalesce(assay_asked, 0) as assay_asked
    from assay_sample_named
    left join assay_sample_listed on {{ assay._names_stratum(request) }}
)
{%- else -%}
{%- set bounded = request.allocation == 'equal' or request.least or request.most -%}
-- The rows to draw, and what the strata can supply.
assay_sample_size as (
    select {{ assay._sample_size(request) }} as assay_rows,
        {{ assay._rows_up_to(none) }} as assay_all_rows,
        {{ assay._rows_up_to(request.least) }} as assay_least,
        {{ assay._rows_up_to(request.most) }} as assay_most,
        greatest(count(*), 1) as assay_strata
    from assay_draw_strata
),

{% if bounded -%}
{{ assay._bounding_steps(request) }},
{%- else -%}
-- The strata share the sample in proportion to their sizes.
assay_sample_rest as (
    select assay_draw_strata.*, assay_rows as assay_total from assay_draw_strata cross join assay_sample_size
),
{%- endif %}

{{ assay._remainder_steps('assay_sample_shared', 'assay_sample_rest', [], assay._salt('sample ties', request.seed)) }},

-- The quota of each stratum.
assay_sample_quotas as (
    select {{ columns }}, assay_stratum,
        {%- if bounded %}
        assay_all as assay_size, coalesce(assay_fixed, assay_quota) as assay_quota, assay_asked
        {%- else %}
        assay_size, assay_quota, assay_quota as assay_asked
        {%- endif %}
    from assay_sample_shared
)
{%- endif %}
{%- endmacro %}


{# An aggregate over the strata: the rows to draw. #}
{% macro _sample_size(request) %}
    {% if request.share is not none %}
        {% do return(assay._share_of(request.share, '\n            ' ~ assay._rows_up_to(none) ~ '\n            ')) %}
    {% endif %}
    {% do return(assay._rows_up_to(request.most) if request.n is none else assay._bigint(request.n)) %}
{% endmacro %}


{# An aggregate over the strata: their rows, counting at most `cap` from each. #}
{% macro _rows_up_to(cap) %}
    {% do return(assay._bigint('coalesce(sum(' ~ assay._capped('assay_size', cap) ~ '), 0)')) %}
{% endmacro %}


{% macro _capped(size, cap) %}
    {% do return(size if cap is none else 'least(' ~ size ~ ', ' ~ cap ~ ')') %}
{% endmacro %}


{# Each stratum gets level x weight, held between its bounds, at the level that gives the total. The sum
   rises in straight lines between the levels at which a stratum meets a bound, so the last such level
   that does not pass the total tells which strata are held. The others share the rest. #}
{% macro _bounding_steps(request) -%}
-- The bounds and the weight of each stratum.
assay_sample_bounds as (
    select *, {{ assay._capped('assay_size', request.least) }} as assay_low, {{ assay._capped('assay_size', request.most) }} as assay_high,
        {{ assay._bigint(1) if request.allocation == 'equal' else 'assay_size' }} as assay_weight
    from assay_draw_strata cross join assay_sample_size
),

-- As the level rises, a stratum is freed from its lower bound (1), and later held at its upper one (-1).
assay_sample_turns as (
    select *, case assay_freed when 1 then assay_low else assay_high end as assay_bound,
        {{ assay._double('case assay_freed when 1 then assay_low else assay_high end') }} / assay_weight as assay_level
    from assay_sample_bounds cross join (values (1), (-1)) as assay_turns (assay_freed)
),

-- At each such level: the weight of the free strata, and the rows that the held ones leave to them.
assay_sample_levels as (
    select *, sum(assay_freed * assay_weight) over (order by assay_level) as assay_free_weight,
        assay_rows - assay_least + sum(assay_freed * assay_bound) over (order by assay_level) as assay_left
    from assay_sample_turns
),

-- The last level that does not pass the total.
assay_sample_reached as (
    select *, max(case when {{ assay._wide_product('assay_bound', 'assay_free_weight') }}
        <= {{ assay._wide_product('assay_left', 'assay_weight') }} then assay_level end) over () as assay_reached
    from assay_sample_levels
),

-- The strata that are held at a bound there.
assay_sample_held as (
    select *, case when {{ assay._double('assay_high') }} / assay_weight <= assay_reached then assay_high
        when assay_level > assay_reached then assay_low end as assay_fixed
    from assay_sample_reached
    where assay_freed = 1
),

-- The others share the rest.
assay_sample_rest as (
    select {{ assay._wrapped(request.columns | list) }}, assay_stratum, assay_size as assay_all, assay_fixed,
        {{ 'greatest(' ~ request.least ~ ', ' ~ assay._whole_division('assay_rows', 'assay_strata') ~ ')' if request.allocation == 'equal'
            else request.least }} as assay_asked,
        case when assay_fixed is null then assay_weight else 0 end as assay_size,
        assay_rows - {{ assay._bigint('coalesce(sum(assay_fixed) over (), 0)') }} as assay_total
    from assay_sample_held
)
{%- endmacro %}


{% macro _listed_steps(request) -%}
{%- set quotas = [] -%}
{%- for name, quota in request.allocation.items() -%}
    {%- do quotas.append('(' ~ assay._literal(name) ~ ', ' ~ assay._bigint(quota) ~ ')') -%}
{%- endfor -%}
-- The quotas that were asked for.
assay_sample_listed as (
    select * from (values {{ assay._wrapped(quotas) }}) as assay_listed (assay_name, assay_asked)
),

{{ assay._stratum_label_steps(request.strata, 'assay_draw_strata', 'assay_sample_named') }}
{%- endmacro %}


{% macro _names_stratum(request) %}
    {% do return('assay_name = ' ~ ('assay_label' if request.strata[1:] else 'assay_shown_1')) %}
{% endmacro %}


{# Guards that stop where the strata cannot supply the sample. #}
{% macro _sample_guards(request) %}
    {% set macro = request.macro ~ ': ' %}
    {% set guards = [] %}
    {% if request.allocation is mapping %}
        {% set listed = 'assay_sample_listed left join assay_sample_named on ' ~ assay._names_stratum(request) %}
        {% do guards.append(assay._guard('assay_size is null and assay_asked > 0', [macro ~ 'allocation names the stratum ', 'assay_name',
            ', which has no rows. Check its spelling against quotas, or leave it out.'], listed)) %}
        {% if request.macro == 'sample' %}
            {% do guards.append(assay._guard('assay_asked > assay_size', [macro ~ 'allocation asks for ', 'assay_asked', ' rows of ', 'assay_name',
                ', which has ', 'assay_size', '. Ask for fewer.'], listed)) %}
        {% endif %}
        {% do return(guards) %}
    {% endif %}
    {% do guards.append(assay._guard('assay_rows > assay_all_rows',
        [macro ~ 'cannot draw ', 'assay_rows', ' rows from a table of ', 'assay_all_rows', '. Ask for fewer.'], 'assay_sample_size')) %}
    {% if request.most %}
        {% do guards.append(assay._guard('assay_rows > assay_most and assay_rows <= assay_all_rows', [macro ~ 'cannot draw ', 'assay_rows',
            ' rows when max_per_stratum=' ~ request.most ~ ' allows ', 'assay_most', '. Ask for fewer, or raise max_per_stratum.'], 'assay_sample_size')) %}
    {% endif %}
    {% if request.least %}
        {% do guards.append(assay._guard('assay_rows < assay_least', [macro ~ 'min_per_stratum=' ~ request.least ~ ' needs ', 'assay_least',
            ' rows, but the sample has ', 'assay_rows', '. Ask for more, or lower min_per_stratum.'], 'assay_sample_size')) %}
    {% endif %}
    {% do return(guards) %}
{% endmacro %}
