{# The query behind sample, split and folds. A macro named _..._steps gives CTEs without their `with`. Python
   runs the same steps, but stores some results between them. #}
{% macro _draw(request) -%}
with
{{ assay._placing_steps(request) }}

{{ assay._drawn(request, assay._unpacked_row('assay_whole_row'), [assay._no_faults()]) }}
{%- endmacro %}


{# Every step, up to assay_draw_placed and assay_draw_faults. #}
{% macro _placing_steps(request) -%}
{{ assay._row_steps(request, assay._materialized()) }},

{% if request.order -%}
{{ assay._ordered_steps(request) }},
{%- elif request.by_groups -%}
{{ assay._member_step(request) }},

{{ assay._group_steps(request) }},

{{ assay._placed_by_groups() }},
{%- else -%}
{{ assay._cutting_steps(request) }},

{{ assay._placed_by_cuts(request) }},
{%- endif %}

{{ assay._fault_step(assay._draw_guards(request)) }}
{%- endmacro %}


{# The last select, over assay_draw_placed: each assay_whole_row with its assay_part. #}
{% macro _drawn(request, columns, conditions=[]) %}
{%- set conditions = conditions + (['assay_part = 1'] if request.macro == 'sample' else []) -%}
select {{ columns }}
{%- if request.macro == 'split' %},
    {%- set names = [] %}
    {%- for name in request.parts %}{% do names.append(assay._literal(name)) %}{% endfor %}
    {{ assay._item_at([assay._wrapped(names)], 'assay_part') }} as split
{%- elif request.macro == 'folds' %},
    cast(assay_part as integer) as fold
{%- endif %}
from assay_draw_placed
{%- if conditions %}
where {{ conditions | join(' and ') }}
{%- endif %}
{%- endmacro %}


{# The steps from assay_draw_rows to assay_draw_cuts. A stratum's rows, in draw order, fill its quota for each
   part in turn. The pass that counts also keeps the rows of the `likely` buckets, which may spare a second pass. #}
{% macro _cutting_steps(request, likely=[]) %}
{%- set columns = request.columns | list -%}
{%- set listed = assay._wrapped(columns) -%}
{%- set cuts = request.parts | length - 1 -%}
{{ assay._bucket_steps('assay_draw_rows', columns, 'assay_draw_buckets', likely) }},

{{ assay._quota_steps(request, 'assay_draw_buckets') }},

{% if request.previous %}{{ assay._newcomer_steps(request) }},

{% endif -%}
-- The place in the draw order at which each part of a stratum ends.
assay_draw_ends as {{ assay._materialized() }} (
    select {{ listed }}, assay_size, assay_part, case assay_part
        {%- for part in range(1, cuts + 1) %}
        when {{ part }} then {{ assay._each_part(part, 'assay_need_#' if request.previous else 'assay_quota_#', ' + ') }}
        {%- endfor %}
        end as {{ 'assay_needed_so_far, assay_needed' if request.previous else 'assay_quota' }}
    from {{ 'assay_draw_needs' if request.previous else 'assay_draw_quotas' }}
    cross join (values {{ assay._each_part(cuts, '(#)') }}) as assay_parts (assay_part)
),

{% if request.previous -%}
-- Where an overfull part leaves too few new rows for every need, they are shared in proportion to the needs.
assay_draw_new_ends as {{ assay._materialized() }} (
    select *,
        {{ assay._whole_division(assay._scaled('2 * assay_size', 'assay_needed_so_far', 'assay_needed') ~ ' + 1', 2) }}
            as assay_quota
    from assay_draw_ends
),

{{ assay._bucket_steps('assay_draw_newcomers', columns, 'assay_draw_new_buckets') }},

{{ assay._cut_steps('assay_draw_newcomers', 'assay_draw_new_ends', columns, 'assay_draw_new_buckets') }},
{%- else -%}
{{ assay._cut_steps('assay_draw_rows', 'assay_draw_ends', columns, 'assay_draw_buckets', likely) }},
{%- endif %}

-- The cuts of a stratum, side by side.
assay_draw_cuts as (
    select {{ listed }}, max(assay_size) as assay_size, min(assay_quota) as assay_quota_1
        {%- for part in range(1, cuts + 1) %},
        max(case when assay_part = {{ part }} then assay_cut_hash end) as assay_cut_hash_{{ part }},
        max(case when assay_part = {{ part }} then assay_cut_number end) as assay_cut_number_{{ part }}
        {%- endfor %}
    from assay_cut_points
    group by {{ listed }}
)
{%- endmacro %}


{# `conditions` may say for each cut whether a row of `rows` is within it, in place of the join. #}
{% macro _placed_by_cuts(request, rows=none, conditions=none) -%}
-- A row goes to the part of the first cut that it is within.
assay_draw_placed as (
    select assay_whole_row, case
        {%- if request.previous %}
        when assay_old_part is not null then assay_old_part
        {%- endif %}
        {%- for part in range(1, request.parts | length) %}
        when {{ conditions[part - 1] if conditions
            else assay._within_cut('assay_hash', 'assay_number', 'assay_cut_hash_' ~ part, 'assay_cut_number_' ~ part) }} then {{ part }}
        {%- endfor %}
        else {{ request.parts | length }} end as assay_part
    from {{ rows or ('assay_draw_known' if request.previous else 'assay_draw_rows') }} as assay_all_rows
    {%- if not conditions %}
    left join assay_draw_cuts on {{ assay._same(request.columns, 'assay_all_rows', 'assay_draw_cuts') }}
    {%- endif %}
)
{%- endmacro %}


{# Buckets save nothing where strata are small. There every row is ranked, and compared with assay_draw_quotas. #}
{% macro _placed_by_ranks(request) -%}
-- The place of each row in the draw order of its stratum.
assay_draw_ranked as (
    select *, {{ assay._draw_rank(request.columns) }} as assay_rank from assay_draw_rows
),

-- The rows fill each quota in turn.
assay_draw_placed as (
    select assay_whole_row, case
        {%- for part in range(1, request.parts | length) %}
        when assay_rank <= {{ assay._each_part(part, 'assay_quota_#', ' + ') }} then {{ part }}
        {%- endfor %}
        else {{ request.parts | length }} end as assay_part
    from assay_draw_ranked
    join assay_draw_quotas on {{ assay._same(request.columns, 'assay_draw_ranked', 'assay_draw_quotas') }}
)
{%- endmacro %}


{# The buckets in which the cuts of large strata fall, where shares tell that and they are few. #}
{% macro _likely_buckets(request) %}
    {% set shares = request.get('weights') or ([request.share, 1 - request.share] if request.share else []) %}
    {% set buckets = [] %}
    {% for part in range(1, shares | length) %}
        {% set place = 256 * shares[:part] | sum / shares | sum %}
        {% do buckets.extend(range((place - 0.75) | int, (place + 0.75) | int + 1)) %}
    {% endfor %}
    {% do return(buckets if buckets | length <= 12 else []) %}
{% endmacro %}
