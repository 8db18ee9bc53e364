{# Which of `columns` only number or name the rows, as rows of `column_name`: whole numbers that run on with few gaps, or lie too close
   together to differ in every row by chance, and text, or numbers called like an id, that hardly ever repeat. Some repeats are
   allowed, since rows may have been copied whole. Text that is mostly decimals is a quantity. Only Python calls this, on DuckDB. #}
{% macro _row_naming_columns(source, columns) -%}
{%- set types, tests = assay._column_types(source), [] -%}
{%- for name in columns if types[name].kind in ['integer', 'text'] -%}
    {%- set column = assay._identifier(name) -%}
    {%- set distinct = 'count(distinct ' ~ column ~ ')' -%}
    {%- set is_called_so = modules.re.search('(?i:^|[^a-z])(?i:p?id|key|index|uuid)$|[a-z](Id|ID)$', name) -%}
    {%- set span = assay._double('max(' ~ column ~ ')') ~ ' - min(' ~ column ~ ')' -%}
    {%- set conditions = [distinct ~ ' >= 0.9 * count(*)'] if is_called_so else [] -%}
    {%- if types[name].kind == 'text' -%}
        {%- set decimals = 'count(case when ' ~ assay._text(column) ~ " like '%.%' then try_cast(" ~ assay._text(column) ~ ' as double) end)' -%}
        {%- do conditions.append(distinct ~ ' >= 0.9 * count(*) and ' ~ decimals ~ ' < 0.5 * count(*)') -%}
    {%- else -%}
        {%- do conditions.append(distinct ~ ' >= 0.5 * count(*) and ' ~ span ~ ' < 1.1 * ' ~ distinct) -%}
        {%- do conditions.append(distinct ~ ' = count(*) and ' ~ span ~ ' < count(*) * least(10, count(*) / 20e0)') -%}
    {%- endif -%}
    {%- do tests.append('case when ' ~ distinct ~ ' >= 20 and (' ~ conditions | join(' or ') ~ ') then ' ~ assay._literal(name) ~ ' end') -%}
{%- endfor -%}
{%- set names = assay._numbered('assay_found', tests or [none]) -%}
select column_name
from (
    select count(*) as assay_rows
        {%- for test in tests or [assay._text('null')] %},
        {{ test }} as {{ names[loop.index0] }}
        {%- endfor %}
    from {{ assay._source(source, 'audit') }}
) as assay_tested
{{ assay._for_each(names, 'column_name') }}
where column_name is not null
{%- endmacro %}
