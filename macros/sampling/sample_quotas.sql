{# A sample's quotas. Reads assay_draw_strata, and gives the stratum's columns, assay_stratum, assay_size,
   assay_quota, and assay_asked: the rows that the request would take from a stratum large enough. #}
{% macro _sample_quotas(request) %}
    {% if request.allocation is mapping %}
        {% do return(assay._quotas_as_listed(request)) %}
    {% elif request.allocation == 'equal' or request.least or request.most %}
        {% do return(assay._bounded_quotas(request)) %}
    {% endif %}
    {% do return(assay._proportional_quotas(request)) %}
{% endmacro %}


{% macro _proportional_quotas(request) -%}
with assay_totalled as (
    select *, (select {{ assay._sample_size(request) }} from assay_draw_strata) as assay_total from assay_draw_strata
)

select {{ request.columns | join(', ') }}, assay_stratum, assay_size, assay_quota, assay_quota as assay_asked
from (
    {{ assay._largest_remainder('assay_totalled', [], assay._salt('sample ties', request.seed)) | indent }}
) as assay_shared
{%- endmacro %}


{# An aggregate over the strata: the rows to draw. #}
{% macro _sample_size(request) %}
    {% if request.share is not none %}
        {% do return(assay._share_of(request.share, assay._rows_up_to(none))) %}
    {% endif %}
    {% do return(assay._rows_up_to(request.most) if request.n is none else 'coalesce(max(' ~ assay._bigint(request.n) ~ '), ' ~ request.n ~ ')') %}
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
{% macro _bounded_quotas(request) %}
{%- set columns = request.columns | join(', ') -%}
with assay_wanted as (
    select {{ assay._sample_size(request) }} as assay_rows, greatest(count(*), 1) as assay_strata from assay_draw_strata
),

assay_bounded as (
    select *, {{ assay._double('assay_low') }} / assay_weight as assay_low_level, {{ assay._double('assay_high') }} / assay_weight as assay_high_level
    from (
        select *, {{ assay._capped('assay_size', request.least) }} as assay_low, {{ assay._capped('assay_size', request.most) }} as assay_high,
            {{ assay._bigint(1) if request.allocation == 'equal' else 'assay_size' }} as assay_weight
        from assay_draw_strata
    ) as assay_bounds
),

assay_turns as (
    select assay_low_level as assay_level, assay_low as assay_bound, assay_weight, count(*) as assay_freed from assay_bounded group by 1, 2, 3
    union all
    select assay_high_level, assay_high, assay_weight, -count(*) from assay_bounded group by 1, 2, 3
),

assay_levels as (
    select assay_level, assay_bound, assay_weight,
        sum(assay_freed * assay_weight) over (order by assay_level) as assay_free_weight,
        (select sum(assay_low) from assay_bounded) - sum(assay_freed * assay_bound) over (order by assay_level) as assay_held
    from assay_turns
),

assay_reached as (
    select max(assay_level) as assay_level
    from assay_levels
    where {{ assay._wide_product('assay_bound', 'assay_free_weight') }}
        <= {{ assay._wide_product('(select assay_rows from assay_wanted) - assay_held', 'assay_weight') }}
),

assay_held as (
    select *, case when assay_high_level <= (select assay_level from assay_reached) then assay_high
        when assay_low_level > (select assay_level from assay_reached) then assay_low end as assay_fixed
    from assay_bounded
),

assay_rest as (
    select {{ columns }}, assay_stratum, assay_size as assay_all, assay_fixed,
        case when assay_fixed is null then assay_weight else 0 end as assay_size,
        (select assay_rows from assay_wanted) - {{ assay._bigint('coalesce(sum(assay_fixed) over (), 0)') }} as assay_total
    from assay_held
)

select {{ columns }}, assay_stratum, assay_all as assay_size, coalesce(assay_fixed, assay_quota) as assay_quota,
    {% if request.allocation == 'equal' -%}
    greatest({{ request.least }}, (select {{ assay._whole_division('assay_rows', 'assay_strata') }} from assay_wanted))
    {%- else %}{{ request.least }}{% endif %} as assay_asked
from (
    {{ assay._largest_remainder('assay_rest', [], assay._salt('sample ties', request.seed)) | indent }}
) as assay_shared
{%- endmacro %}


{# A stratum that is not listed gets no rows. #}
{% macro _quotas_as_listed(request) -%}
select {{ request.columns | join(', ') }}, assay_stratum, assay_size,
    least(coalesce(assay_asked, 0), assay_size) as assay_quota, coalesce(assay_asked, 0) as assay_asked
from assay_draw_strata
left join {{ assay._listed_strata(request) }}
{%- endmacro %}


{# The listed quotas as a relation, and the condition that joins them to assay_draw_strata. #}
{% macro _listed_strata(request) -%}
(values
    {%- for name, quota in request.allocation.items() %} ({{ assay._literal(name) }}, {{ assay._bigint(quota) }}){{ ',' if not loop.last }}{% endfor -%}
) as assay_listed (assay_name, assay_asked)
    on assay_name = {{ assay._label_of(request.strata) if request.strata | length > 1 else assay._stratum_value(assay._as_text('assay_key_1')) }}
{%- endmacro %}


{# Selects that give 0, or fail where the strata cannot supply the sample. #}
{% macro _sample_guards(request) %}
    {% set macro = request.macro ~ ': ' %}
    {% if request.allocation is mapping %}
        {% set unknown = assay._fail([macro ~ 'allocation names the stratum ', 'assay_name', ', which has no rows. Check its spelling against quotas, or leave it out.']) %}
        {% set short = assay._fail([macro ~ 'allocation asks for ', 'assay_asked', ' rows of ', 'assay_name', ', which has ', 'assay_size', '. Ask for fewer.']) %}
        {% do return(['select max(case when assay_size is null and assay_asked > 0 then ' ~ unknown
            ~ (' when assay_asked > assay_size then ' ~ short if request.macro == 'sample' else '')
            ~ ' else 0 end) from assay_draw_strata right join ' ~ assay._listed_strata(request)]) %}
    {% endif %}
    {% set guard -%}
        select case
            when assay_rows > assay_all then {{ assay._fail([macro ~ 'cannot draw ', 'assay_rows', ' rows from a table of ', 'assay_all', '. Ask for fewer.']) }}
            {%- if request.most %}
            when assay_rows > assay_most then {{ assay._fail([macro ~ 'cannot draw ', 'assay_rows', ' rows when max_per_stratum=' ~ request.most ~ ' allows ',
                'assay_most', '. Ask for fewer, or raise max_per_stratum.']) }}
            {%- endif %}
            {%- if request.least %}
            when assay_rows < assay_least then {{ assay._fail([macro ~ 'min_per_stratum=' ~ request.least ~ ' needs ', 'assay_least', ' rows, but the sample has ',
                'assay_rows', '. Ask for more, or lower min_per_stratum.']) }}
            {%- endif %}
            else 0 end
        from (
            select {{ assay._sample_size(request) }} as assay_rows, {{ assay._rows_up_to(none) }} as assay_all,
                {{ assay._rows_up_to(request.least) }} as assay_least, {{ assay._rows_up_to(request.most) }} as assay_most
            from assay_draw_strata
        ) as assay_sizes
    {%- endset %}
    {% do return([guard]) %}
{% endmacro %}
