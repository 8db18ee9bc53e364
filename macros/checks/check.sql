{% macro check(source, checks, key=none) %}
{%- set checks = assay._checks(checks, 'check') -%}
{%- set columns, added = [], ['is_valid'] -%}
{%- for check in checks -%}
    {%- do columns.append(assay._fails(check)) -%}
    {%- do added.append('fails_' ~ check.name) -%}
{%- endfor -%}
{%- set query = assay._check_results(source, checks, key, 'check', assay._columns_beside(added, 'check')) -%}
select *, not ({{ columns | join('\n    or ') }}) as is_valid
from (
    -- Each row, and whether it fails each check
    select
        {{ query.columns }}
        {%- for check in checks %},
        {{ assay._check_failed(check, query.results[loop.index0]) }}
            as {{ columns[loop.index0] }}
        {%- endfor %}
    from {{ query.rows }}
) as assay_marked
{% endmacro %}
