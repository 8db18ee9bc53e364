{# The steps that count the values of the columns that are not numbers, as text, and find their placeholders and spellings. #}
{% macro _label_steps(source, columns, types) -%}
{%- set items, texts, dates = [], ['0'], ['0'] -%}
{%- for name in columns -%}
    {%- set column, kind = assay._identifier(name), types[name].kind -%}
    {%- do items.append(assay._text(column) if kind in ['text', 'boolean', 'date', 'time'] else assay._text(assay._as_text(column, types[name]))
        if kind in ['timestamp', 'timestamptz'] else assay._text('case when ' ~ column ~ " is not null then 'present' end")) -%}
    {%- do (texts if kind == 'text' else dates if kind in ['date', 'timestamp', 'timestamptz'] else []).append(loop.index) -%}
{%- endfor -%}
assay_labels as {{ assay._materialized() }} (
    -- The rows of each value.
    select assay_column as place, assay_value as label, {{ assay._double('count(*)') }} as n
    from (
    {{ assay._unpivoted(source, items) }}
    ) as assay_long
    group by assay_column, assay_value
),

assay_label_columns as {{ assay._materialized() }} (
    -- What each column holds in all.
    select
        place,
        place in ({{ texts | join(', ') | wordwrap(120, wrapstring='\n            ') }}) as is_text,
        place in ({{ dates | join(', ') | wordwrap(120, wrapstring='\n            ') }}) as is_date,
        sum(case when label is null then n else 0 end) as missing,
        sum(case when label is null then 0 else n end) as present,
        sum(n * (n - 1)) as equal_pairs,
        count(label) as labels,
        max(length(label)) as longest,
        sum(case when {{ assay._spelled_number('label') }} is null
            then 0 else n end) as numbers,
        min(case when not {{ assay._is_stock_date('label') }} then substr(label, 1, 4) end) as first_year,
        max(case when not {{ assay._is_stock_date('label') }} then substr(label, 1, 4) end) as last_year
    from assay_labels
    group by place
),

assay_folded as (
    -- Each value without its capitals and spare spaces.
    select assay_label_columns.*, label, n, lower(trim(replace(replace(label, '  ', ' '), '  ', ' '))) as folded
    from assay_labels
    join assay_label_columns on assay_label_columns.place = assay_labels.place
    where labels > 1 and (is_text or is_date)
),

assay_judged_labels as (
    -- NA is also a country, and None is also a category.
    select
        place, label, n, folded, is_text and labels <= 5000 and present >= 3 * labels as is_category,
        case
            when is_date then case when {{ assay._is_stock_date('label') }}
                and (substr(label, 1, 4) not between first_year and last_year or n >= 10 * present / labels) then 'placeholder' end
            when folded in ('', '?', '??', '???', '.', 'n/a', '#n/a', 'null', '(null)', '<na>', 'nan', 'missing', 'unknown', 'undefined')
                or (folded in ('na', '-', '--') and longest > 2) or (folded in ('na', '-', '--', 'none') and numbers > present / 2)
                then case when numbers > present / 2 then 'not_a_number' else 'placeholder' end
        end as finding
    from assay_folded
),

assay_spellings as (
    -- The most frequent spelling of each category.
    select *, first_value(label) over (partition by place, folded order by n desc, {{ assay._sorted_text('label') }}) as usual
    from assay_judged_labels
    where is_category or finding is not null
),

assay_label_findings as (
    -- One row for each value that is a placeholder, or a rarer spelling.
    select place, coalesce(finding, 'spelling') as finding, n as failed, label, case when finding is null then usual end as usual
    from assay_spellings
    where finding is not null or label <> usual
)
{%- endmacro %}


{# Whether a date or a timestamp, as text, is one that systems write when they have none. #}
{% macro _is_stock_date(sql) -%}
    (substr({{ sql }}, 1, 10) in ('0001-01-01', '1753-01-01', '1899-12-30', '1900-01-01', '1970-01-01', '9999-12-31')
            and substr({{ sql }}, 12, 8) in ('', '00:00:00', '23:59:59'))
{%- endmacro %}
