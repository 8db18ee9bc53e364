{# The rows that fail a check whose threshold trips: the key, or without one every column, then
   `failed_checks` and the worst `check_status`. A check with no column takes `column`. #}
{% macro _tripping_rows(source, checks, key, column) %}
{%- set declarations, given = assay._check_declarations(), [] -%}
{%- set naming = ['column', 'columns'] -%}
{%- for kind, declared in declarations.items() if declared.column != 'needed' %}{% do naming.append(kind) %}{% endfor -%}
{%- for check in assay._list(checks, 'checks_pass', 'checks') -%}
    {%- set borrows = column and check is mapping and not check | select('in', naming) | list -%}
    {%- do given.append(dict(check, column=column) if borrows else check) -%}
{%- endfor -%}
{%- set checks = assay._checks(given, 'checks_pass') -%}
{%- set key = assay._columns(key, 'checks_pass', 'key') -%}
{%- set types, kept = assay._column_types(source) if '.' in key | join else none, [] -%}
{%- for name in key -%}
    {%- do kept.append(assay._column(name, types, 'assay_checked') ~ (' as ' ~ assay._identifier(name) if '.' in name else '')) -%}
{%- endfor -%}
{%- set query = assay._check_results(source, checks, key, 'checks_pass') -%}
{%- set failures, errors = [], [] -%}
{%- for check in checks -%}
    {%- set failed = assay._check_failed(check, query.results[loop.index0]) ~ ' and assay_status_' ~ loop.index -%}
    {%- do failures.append(failed ~ " <> 'pass'") -%}
    {%- do errors.append('(' ~ failed ~ " = 'error')") -%}
{%- endfor -%}
with {{ assay._check_counts(query, checks, []) }},

-- The status of every check, in one row
assay_statuses as (
    select
        {%- for check in checks %}
        max(case when assay_check_number = {{ loop.index }} then status end) as assay_status_{{ loop.index }}{{ ',' if not loop.last }}
        {%- endfor %}
    from assay_judged
),

-- Each row, with the checks that it fails and whose thresholds trip
assay_marked as (
    select
        {{ kept | join(', ') or query.columns }},
        {{ assay._failed_checks(checks, failures) }} as failed_checks,
        case when {{ errors | join('\n            or ') }} then 'error' else 'warn' end as check_status
    from {{ query.rows }}
    cross join assay_statuses
)

{# Errors come first, so that dbt's `limit` cannot hide them. -#}
select * from assay_marked where failed_checks <> '' order by check_status
{% endmacro %}
