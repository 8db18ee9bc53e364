{# The CTEs that count failures, ending in assay_judged: a row per check and cell, with its status.
   `query` is from _check_results. #}
{% macro _check_counts(query, checks, strata) %}
{%- set keys, keyed, results, failures = [], [], [], [] -%}
{%- for stratum in strata -%}
    {%- do keys.append('assay_by_' ~ loop.index) -%}
    {%- do keyed.append({'name': stratum.name, 'sql': keys[-1]}) -%}
{%- endfor -%}
{%- set measures = {'assay_n': 'sum(assay_rows)'} -%}
{%- for check in checks -%}
    {%- set result = 'assay_result_' ~ loop.index -%}
    {%- set failed = assay._check_failed(check, result) -%}
    {%- do results.append(result) -%}
    {%- do failures.append('cast(' ~ failed ~ ' as integer)') -%}
    {%- for name, condition in [('failed', failed), ('missing', result ~ ' is null'), ('only_failed', failed ~ ' and assay_failures = 1')] -%}
        {%- do measures.update({'assay_' ~ name ~ '_' ~ results | length: 'sum(case when ' ~ condition ~ ' then assay_rows else 0 end)'}) -%}
    {%- endfor -%}
{%- endfor -%}
assay_results as (
    select
        {%- for stratum in strata %}
        {{ stratum.sql }} as {{ keys[loop.index0] }},
        {%- endfor %}
        {%- for result in query.results %}
        {{ result }} as {{ results[loop.index0] }}{{ ',' if not loop.last }}
        {%- endfor %}
    from {{ query.rows }}
),

{# Rows show few patterns of results, and counting those is cheaper than three sums for each check. -#}
assay_patterns as (
    select {{ (keys + results) | join(', ') }}, count(*) as assay_rows,
        {#- In brackets of 20, because engines limit the depth of an expression. #}
        {% for some in failures | batch(20) %}({{ some | join(' + ') }}){{ ' + ' if not loop.last }}{% endfor %} as assay_failures
    from assay_results
    group by {{ (keys + results) | join(', ') }}
),

assay_cells as (
    {{ assay._cells('assay_patterns', keyed, measures) }}
),

assay_checks (assay_check_number, check_name, assay_warn, assay_error) as (
    values
    {%- for check in checks %}
        {#- With no thresholds, any failure is an error. #}
        {%- set error = 1 if check.warn is none and check.error is none else check.error %}
        ({{ loop.index }}, {{ assay._literal(check.name) }}
            {%- for threshold in [check.warn, error] %}, {{ assay._double('null') if threshold is none else assay._literal(threshold | float) }}{% endfor -%}
        ){{ ',' if not loop.last }}
    {%- endfor %}
),

assay_counts as {{ assay._materialized() }} (
    select assay_checks.*, {{ (['assay_grain_number'] + assay._numbered('assay_key', strata)) | join(', ') }}, grain, stratum,
        {{ assay._bigint('coalesce(assay_n, 0)') }} as n
        {%- for name in ['failed', 'missing', 'only_failed'] %},
        {% set count -%}
            coalesce(case assay_check_number {% for check in checks %}when {{ loop.index }} then assay_{{ name }}_{{ loop.index }} {% endfor %}end, 0)
        {%- endset -%}
        {{ assay._bigint(count) }} as {{ name }}
        {%- endfor %}
    from assay_cells cross join assay_checks
),

assay_shares as (
    select *, {{ assay._double('failed') }} / nullif(n, 0) as point
    from assay_counts
),

assay_judged as (
    select *, case
        when failed = 0 then 'pass'
        {%- for level in ['error', 'warn'] %}
        when case when assay_{{ level }} < 1 then point else failed end >= assay_{{ level }} then '{{ level }}'
        {%- endfor %}
        else 'pass' end as status
    from assay_shares
)
{%- endmacro %}
