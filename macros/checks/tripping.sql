{# The rows that fail a check whose threshold trips: the key, or without one every column, then
   `failed_checks` and the worst `check_status`. A check with no column takes `column`. #}
{% macro _tripping_rows(source, checks, key, column) %}
{%- set given = [] -%}
{%- for check in assay._list(checks, 'checks_pass', 'checks') -%}
    {%- set borrows = column and check is mapping and not check | select('in', ['column', 'columns', 'complete', 'unique', 'expr']) | list -%}
    {%- do given.append(dict(check, column=column) if borrows else check) -%}
{%- endfor -%}
{%- set checks = assay._checks(given, 'checks_pass') -%}
{%- set key = assay._columns(key, 'checks_pass', 'key') -%}
{%- set kept = [] -%}
{%- for name in key %}{% do kept.append('assay_checked.' ~ assay._identifier(name)) %}{% endfor -%}
{%- set query = assay._check_results(source, checks, key, 'checks_pass') -%}
{%- set failures, errors = [], [] -%}
{%- for check in checks -%}
    {%- set failed = assay._check_failed(check, query.results[loop.index0]) ~ ' and assay_status_' ~ loop.index -%}
    {%- do failures.append(failed ~ " <> 'pass'") -%}
    {%- do errors.append('(' ~ failed ~ " = 'error')") -%}
{%- endfor -%}
with {{ assay._check_counts(query, checks, []) }},

assay_statuses as (
    select
        {%- for check in checks %}
        max(case when assay_check_number = {{ loop.index }} then status end) as assay_status_{{ loop.index }}{{ ',' if not loop.last }}
        {%- endfor %}
    from assay_judged
),

assay_marked as (
    select
        {{ kept | join(', ') or 'assay_checked.*' }},
        {{ assay._failed_checks(checks, failures) }} as failed_checks,
        case when {{ errors | join(' or ') }} then 'error' else 'warn' end as check_status
    from {{ query.rows }}
    cross join assay_statuses
)

{# Errors come first, so that dbt's `limit` cannot hide them. -#}
select * from assay_marked where failed_checks <> '' order by check_status
{% endmacro %}
