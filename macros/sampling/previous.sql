{# The steps up to assay_draw_previous: the assay_old_part of each assay_old_number, a key or a group that an earlier
   result holds. A key that has only changed its spelling, as from 7 to 007, is known again. #}
{% macro _previous_steps(request) %}
{%- set texts, shown = [], [] -%}
{%- for name in request.key -%}
    {%- do texts.append('assay_spelling_' ~ loop.index) -%}
    {%- do shown.extend([(request.macro ~ ': previous has ' if loop.first else ', ') ~ name ~ '=', texts[-1]]) -%}
{%- endfor -%}
{%- set count = texts | length -%}
{%- set output = assay._as_text(assay._identifier(request.output), assay._find_column(request.output, request.previous_types)) -%}
{%- set steps -%}
-- The keys and the parts of the earlier result.
assay_old_rows as {{ assay._not_materialized() }} (
    select {% for name, sql in assay._key_columns(request.key, request.previous_types).items() %}{{ sql }} as {{ name }},
        {% endfor %}{{ output }} as assay_name
    from {{ request.previous }}
),

{{ assay._number_steps('assay_old', 'assay_old_rows', request.key, request.previous_types) }},

-- The earlier keys, with the numbers of their parts, and then the present keys.
assay_old_and_new as (
    select {{ assay._spellings(request.key, request.previous_types) }},
        assay_number, 0 as assay_present, case assay_name
        {%- for name in request.parts %}
        when {{ assay._literal(name | string) }} then {{ loop.index }}
        {%- endfor %}
        else {{ assay._fail([request.macro ~ ': previous has the ' ~ request.output ~ ' ', 'assay_name', ', which is not among '
            ~ request.parts | join(', ') | truncate(70) ~ '. Ask for the same parts, or leave out previous.']) }}
        end as assay_part
    from assay_old_numbered
    union all
    select {{ assay._spellings(request.key, request.types) }},
        assay_number, 1, null
    from assay_draw_rows
),

-- Each key once.
assay_old_keys as (
    select {{ assay._each_part(count, 'min(assay_spelling_#) as assay_spelling_#') }},
        assay_number, max(assay_present) as assay_present, min(assay_part) as assay_part, max(assay_part) as assay_last_part
    from assay_old_and_new
    group by assay_number
),

-- A key that is on one side only, without letter case, outer spaces, leading zeros, or a time of midnight.
assay_old_trimmed as (
    select *
        {%- for text in texts %},
        case when assay_present = 0 or assay_part is null then
            regexp_replace(regexp_replace(lower(trim({{ text }})), '^[+0]+', ''), '[ t]00:00:00$', '') end as assay_trimmed_{{ loop.index }}
        {%- endfor %}
    from assay_old_keys
),

-- The same without the zeros that end a fraction.
assay_old_forms as (
    select *, {{ assay._each_part(count, "case when assay_trimmed_# like '%.%' then regexp_replace(assay_trimmed_#, '[.]?0*$', '') "
        ~ 'else assay_trimmed_# end', " || '|' || ") }} as assay_form
    from assay_old_trimmed
),

-- The parts of the earlier keys that have the same form.
assay_old_alike as (
    select *, min(assay_part) over assay_alike as assay_alike_part, max(assay_last_part) over assay_alike as assay_alike_last_part
    from assay_old_forms
    window assay_alike as (partition by assay_form, case when assay_form is null then assay_number end)
)
{%- endset -%}
{%- set select -%}
select assay_number as assay_old_number, assay_present, assay_spelling_1,
        max(assay_present) over (partition by assay_form, case when assay_form is null then assay_number end) as assay_found,
        case when assay_part < assay_last_part or (assay_present = 1 and assay_alike_part < assay_alike_last_part) then
            {{ assay._fail(shown + [' in more than one part. Keep it in one, or draw afresh without previous.']) }}
        else assay_alike_part end as assay_old_part
    from assay_old_alike
{%- endset -%}
{{ assay._chain(steps, 'Whether a key is still in the table, and the part that it had.', 'assay_draw_previous', select, assay._materialized()) }}
{%- endmacro %}


{% macro _spellings(key, types) %}
    {% set texts = [] %}
    {% for name in key %}
        {% do texts.append(assay._as_text('assay_id_' ~ loop.index, assay._find_column(name, types)) ~ ' as assay_spelling_' ~ loop.index) %}
    {% endfor %}
    {% do return(texts | join(',\n        ')) %}
{% endmacro %}


{# An earlier result must not pass for one whose rows were all deleted, when its keys have changed form. Nor may some of
   its keys, where a change of type can have changed their values. #}
{% macro _previous_guards(request) %}
    {% set lost, new = 'case when assay_found = 0 then assay_spelling_1 end', 'case when assay_old_part is null then assay_spelling_1 end' %}
    {% set examples = [': it has ' ~ request.key[0] ~ '=', 'min(' ~ lost ~ ')', ' where the table has ', 'min(' ~ new ~ ')',
        '. Give the key one type and spelling in both, or draw afresh without previous.'] %}
    {% set changed = [] %}
    {% for name in request.key %}
        {% set old, now = assay._find_column(name, request.previous_types), assay._find_column(name, request.types) %}
        {% if old and now and old.type != now.type and [old.kind, now.kind] | select('in', ['float', 'timestamp', 'timestamptz']) | list %}
            {% do changed.append(name ~ ' was ' ~ old.type ~ ' in previous and is now ' ~ now.type ~ ', and some keys no longer match') %}
        {% endif %}
    {% endfor %}
    {% set condition = 'min(assay_found) = 0 and count(assay_old_part) < count(*)' %}
    {% if not changed %}
        {% set condition = condition ~ '\n    and max(case when assay_old_part is not null then assay_found end) = 0' %}
    {% endif %}
    {% set cause = changed[0] if changed else 'previous matches no row of the table' %}
    {% do return([assay._guard(condition, [request.macro ~ ': ' ~ cause ~ examples[0]] + examples[1:], 'assay_draw_previous')]) %}
{% endmacro %}


{# The steps that set new rows apart from old ones, up to assay_draw_needs. #}
{% macro _newcomer_steps(request) %}
{%- set columns = request.columns | list -%}
{%- set parts = request.parts | length -%}
{%- set need = 'greatest(assay_quota_# - assay_old_#, 0)' -%}
{{ assay._previous_steps(request) }},

-- Each row, with the part that it had.
assay_draw_known as {{ assay._materialized() }} (
    select assay_draw_rows.*, assay_old_part
    from assay_draw_rows
    left join assay_draw_previous on assay_old_number = assay_number
),

-- The new rows.
assay_draw_newcomers as {{ assay._not_materialized() }} (
    select * from assay_draw_known where assay_old_part is null
),

-- The new rows of each stratum, and its old rows in each part.
assay_draw_held as (
    select {{ assay._wrapped(columns) }}, count(*) - count(assay_old_part) as assay_new,
        {{ assay._each_part(parts, 'count(case when assay_old_part = # then 1 end) as assay_old_#') }}
    from assay_draw_known
    group by {{ assay._wrapped(columns) }}
),

-- The rows that each part of a stratum still needs.
assay_draw_needs as (
    select {{ assay._each_part(columns | length, 'assay_draw_held.assay_key_#') }}, assay_new as assay_size,
        {{ assay._each_part(parts, need ~ ' as assay_need_#') }},
        {{ assay._each_part(parts, need, ' + ') }} as assay_needed
    from assay_draw_held
    join assay_draw_quotas on {{ assay._same(columns, 'assay_draw_held', 'assay_draw_quotas') }}
    where assay_new > 0
)
{%- endmacro %}
