{# CTEs from assay_bins that end in assay_ranges and assay_described. A range is what a slice asks of one column: one bin, or
   for numbers also all the bins up to one, or from one on. Its id is 100 times its first bin's, plus the number of further bins. #}
{% macro _slice_ranges(columns) -%}
{%- set double = {'kind': 'float', 'type': 'double'} -%}
-- Each bin alone, with those below it, and with those above it
assay_ranges as (
    select assay_column, assay_place, assay_text, assay_least, assay_greatest, assay_has_nan,
        100 * (10000 * assay_column + case when assay_reach = -1 then 1 else assay_place end)
            + case assay_reach when -1 then assay_place - 1 when 1 then assay_places - assay_place else 0 end as assay_range,
        case when assay_reach >= 0 then assay_from end as assay_from,
        case when assay_reach <= 0 then assay_to end as assay_to
    from assay_bins
    cross join {{ assay._listed_numbers([-1, 0, 1], 'assay_reach') }}
    where assay_reach = 0 or (assay_place > 1 and assay_place < assay_places)
),

-- The bins that each range covers
assay_members as {{ assay._materialized() }} (
    select assay_range, {{ assay._whole_division('assay_range', 100) }} + assay_step as assay_bin
    from assay_ranges
    cross join {{ assay._listed_numbers(range(assay._most_cuts() + 1), 'assay_step') }}
    where assay_step <= assay_range % 100
),

-- The ends of a range, or its one value where it can hold no other
assay_ends as (
    select assay_ranges.*, assay_name, assay_sql, assay_subject, assay_as_double, assay_is_nan, assay_opening, assay_closing, assay_form,
        case when assay_form = 'day' then null
            when assay_from = assay_greatest then assay_from
            when assay_form = 'whole' and assay_to - coalesce(assay_from, assay_least) = 1 then assay_to - 1 end as assay_only
    from assay_ranges
    join ({{ assay._slice_spellings(columns) }}
    ) as assay_spellings (assay_number, assay_name, assay_sql, assay_subject, assay_as_double, assay_is_nan, assay_opening, assay_closing, assay_form)
        on assay_number = assay_column
),

-- The same as text
assay_end_texts as (
    select *
        {%- for end in ['from', 'to', 'only'] %},
        case when assay_form = 'day' and assay_{{ end }} is not null then {{ assay._day_text('assay_' ~ end) }}
            else {{ assay._as_text('assay_' ~ end, double) }} end as assay_{{ end }}_text
        {%- endfor %}
    from assay_ends
),

-- A number of many digits is compared as a double, since an engine may read it as a decimal and round it
assay_operands as (
    select *, case when assay_is_long then assay_as_double else assay_subject end as assay_left
        {%- for end in ['from', 'to', 'only'] %},
        case when assay_is_long then replace({{ assay._literal(assay._double("'?'")) }}, '?', assay_{{ end }}_text)
            else assay_opening || assay_{{ end }}_text || assay_closing end as assay_{{ end }}_sql
        {%- endfor %}
    from (
        select *, coalesce(length(assay_from_text) > 15 or length(assay_to_text) > 15, false) as assay_is_long from assay_end_texts
    ) as assay_lengths
),

-- Each range in words and in SQL. NaN is missing, though most engines hold it above every number
assay_described as (
    select assay_range, assay_name,
        case when assay_place = 0 then assay_name || '=(unset)'
            when assay_text is not null then assay_name || '=' || case when assay_text like '%, %=%' or trim(both '"' from assay_text) = '(unset)'
                then '"' || replace(assay_text, '"', '""') || '"' else assay_text end
            when assay_only is not null then assay_name || '=' || assay_only_text
            when assay_to is null then assay_name || coalesce('>=' || assay_from_text, '=(set)')
            else coalesce(assay_from_text || '<=', '') || assay_name || '<' || assay_to_text end as assay_label,
        case when assay_place = 0 and assay_has_nan = 1 then assay_is_nan
            when assay_place = 0 then assay_subject || ' is null'
            when assay_text is not null then assay_subject || ' = '
                || case when assay_form = 'whole' then assay_text else {{ assay._spelled_literal('assay_text') }} end
            when assay_only is not null then assay_left || ' = ' || assay_only_sql
            when assay_to is null then coalesce(assay_left || ' >= ' || assay_from_sql, assay_sql || ' is not null')
                || case when assay_has_nan = 1 then ' and not ' || assay_is_nan else '' end
            else coalesce(assay_left || ' >= ' || assay_from_sql || ' and ', '') || assay_left || ' < ' || assay_to_sql end as assay_condition
    from assay_operands
)
{%- endmacro %}
