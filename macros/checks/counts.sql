{# The CTEs that count failures, ending in assay_judged: a row per check and cell, with its status. `query` is from _check_results. #}
{% macro _check_counts(query, checks, strata) %}
{%- set keys, results = assay._numbered('assay_by', strata), assay._numbered('assay_result', checks) -%}
{%- set scopes = query.scopes | select | unique(case_sensitive=true) | list -%}
{%- set in_scope = assay._numbered('assay_in_scope', scopes) -%}
{%- set measures, failures, counts = {'assay_n': 'sum(assay_rows)'}, [], {'n': [], 'failed': [], 'missing': [], 'only_failed': []} -%}
{%- for flag in in_scope -%}
    {%- do measures.update({'assay_n_' ~ loop.index: 'sum(case when ' ~ flag ~ ' then assay_rows end)'}) -%}
{%- endfor -%}
{%- for check in checks -%}
    {%- set number, result, scope = loop.index, results[loop.index0], query.scopes[loop.index0] -%}
    {%- set failed = assay._check_failed(check, result) -%}
    {%- do failures.append('cast(' ~ failed ~ ' as integer)') -%}
    {%- do counts.n.append('assay_n_' ~ (scopes.index(scope) + 1) if scope else 'assay_n') -%}
    {%- for name, condition in [('failed', failed), ('missing', result ~ ' is null'), ('only_failed', failed ~ ' and assay_failures = 1')] -%}
        {%- do counts[name].append('assay_' ~ name ~ '_' ~ number) -%}
        {%- do measures.update({counts[name][-1]: 'sum(case when ' ~ condition ~ ' then assay_rows end)'}) -%}
    {%- endfor -%}
{%- endfor -%}
{%- set keyed = [] -%}
{%- for stratum in strata %}{% do keyed.append(dict(stratum, sql=keys[loop.index0])) %}{% endfor %}
-- The result of each check for each row: true if it passes, false if it fails, null if the answer is missing
assay_results as (
    select
        {%- for sql, name in zip(strata | map(attribute='sql') | list + scopes + query.results, keys + in_scope + results) %}
        {{ sql }}
            as {{ name }}{{ ',' if not loop.last }}
        {%- endfor %}
    from {{ query.rows }}
),

-- Rows show few patterns of results, and counting those is cheaper than three sums for each check
assay_patterns as (
    select
        {%- for name in keys + in_scope + results %}
        {{ name }},
        {%- endfor %}
        count(*) as assay_rows,
        {#- In brackets of 20, because engines limit the depth of an expression. #}
        {%- for some in failures | batch(20) %}
        {{ '+ ' if not loop.first }}({{ some | join('\n            + ') }})
        {%- endfor %} as assay_failures
    from assay_results
    group by {% for some in (keys + in_scope + results) | batch(6) %}{{ some | join(', ') }}{{ ',\n        ' if not loop.last }}{% endfor %}
),

-- The counts of all checks, in one row per cell
assay_cells as (
    {%- if strata %}
    {{ assay._cells('assay_patterns', keyed, measures) }}
    {%- else %}
    select 1 as assay_grain_number, {{ assay._text("'overall'") }} as grain, {{ assay._text("'overall'") }} as stratum
        {%- for name, sql in measures.items() %},
        {{ sql }} as {{ name }}
        {%- endfor %}
    from assay_patterns
    {%- endif %}
),

-- The thresholds. With none, any failure is an error
assay_checks (assay_check_number, check_name, assay_warn, assay_error) as (
    values
    {%- for check in checks %}
        {%- set error = 1 if check.warn is none and check.error is none else check.error %}
        ({{ loop.index }}, {{ assay._literal(check.name) }}
            {%- for threshold in [check.warn, error] %}, {{ assay._double('null') if threshold is none else assay._literal(threshold | float) }}{% endfor -%}
        ){{ ',' if not loop.last }}
    {%- endfor %}
),

-- One row per check and cell
assay_counts as {{ assay._materialized() }} (
    select assay_checks.*, {{ (['assay_grain_number'] + assay._numbered('assay_key', strata)) | join(', ') }}, grain, stratum
        {%- for name, columns in counts.items() %},
        {% set count -%}
        coalesce(case assay_check_number
            {%- for column in columns %}
            when {{ loop.index }} then {{ column }}
            {%- endfor %}
        end, 0)
        {%- endset -%}
        {{ assay._bigint(count) }} as {{ name }}
        {%- endfor %}
    from assay_cells cross join assay_checks
),

-- The share of the checked rows that fail, and the normal quantile for its interval
assay_shares as (
    select *, {{ assay._double('failed') }} / nullif(n, 0) as point, {{ assay._literal(1.96) }} as assay_z
    from assay_counts
),

-- A threshold under 1 is a share, and any other is a count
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
