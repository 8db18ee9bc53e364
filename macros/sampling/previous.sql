{# The CTE assay_draw_previous: the assay_old_part of each key or group in an earlier result. #}
{% macro _previous_step(request) %}
{%- set shown = [] -%}
{%- for column in assay._key_columns(request.key) -%}
    {%- do shown.extend([(request.macro ~ ': previous has ' if loop.first else ', ') ~ request.key[loop.index0] ~ '=', 'min(' ~ assay._text(column) ~ ')']) -%}
{%- endfor -%}
{%- set label = assay._as_text(assay._identifier(request.output)) -%}
assay_draw_previous as {{ assay._materialized() }} (
    select assay_number as assay_old_number, case when min(assay_part) = max(assay_part) then min(assay_part)
        when min(assay_part) < max(assay_part) then {{ assay._fail(shown + [' in more than one part. Keep it in one, or draw afresh without previous.']) }}
        end as assay_old_part
    from (
        select *, case assay_label
            {%- for name in request.labels %} when {{ assay._literal(name | string) }} then {{ loop.index }}{% endfor %}
            else {{ assay._fail([request.macro ~ ': previous has the ' ~ request.output ~ ' ', 'assay_label', ', which is not among '
                ~ request.labels | join(', ') | truncate(200) ~ '. Ask for the same parts, or draw afresh without previous.']) }} end as assay_part
        from (
            select {% for name, sql in assay._key_columns(request.key).items() %}{{ sql }} as {{ name }}, {% endfor -%}
                {{ assay._key_number(request.key) }} as assay_number, {{ label }} as assay_label
            from {{ request.previous }}
        ) as assay_labelled
    ) as assay_numbered
    group by assay_number
)
{%- endmacro %}


{# The CTEs that set new rows apart from old ones, and say how many rows each part of a stratum still needs. #}
{% macro _newcomer_steps(request) %}
{%- set columns = request.columns | list -%}
{%- set parts = request.labels | length -%}
{{ assay._previous_step(request) }},

assay_draw_known as {{ assay._materialized() }} (
    select assay_draw_rows.*, assay_old_part
    from assay_draw_rows
    left join assay_draw_previous on assay_old_number = assay_number
),

assay_draw_newcomers as {{ assay._not_materialized() }} (
    select * from assay_draw_known where assay_old_part is null
),

assay_draw_needs as (
    select {% for column in columns %}assay_draw_quotas.{{ column }}, {% endfor %}assay_new,
        {{ assay._each_part(parts, 'greatest(assay_quota_# - assay_old_#, 0) as assay_need_#') }}
    from assay_draw_quotas
    join (
        select {{ columns | join(', ') }}, count(*) - count(assay_old_part) as assay_new,
            {{ assay._each_part(parts, 'count(case when assay_old_part = # then 1 end) as assay_old_#') }}
        from assay_draw_known
        group by {{ columns | join(', ') }}
    ) as assay_old on {{ assay._same(columns, 'assay_draw_quotas', 'assay_old') }}
    where assay_new > 0
)
{%- endmacro %}


{# How many of a stratum's new rows go to the parts up to this one. Where an overfull part leaves too
   few for every need, they are shared in proportion to the needs. #}
{% macro _newcomers_through(part, parts) %}
    {% set doubled = assay._scaled('2 * assay_new', assay._each_part(part, 'assay_need_#', ' + '), assay._each_part(parts, 'assay_need_#', ' + ')) %}
    {% do return(assay._whole_division(doubled ~ ' + 1', 2)) %}
{% endmacro %}
