{# One row with assay_faults = 0, or a failure that shows a missing or repeated key. #}
{% macro _key_check(source, key, macro, types=none) %}
{%- set columns, missing, shown = [], [], [] -%}
{%- for name, sql in assay._key_columns(key, types).items() -%}
    {%- set type = assay._find_column(key[loop.index0], types) -%}
    {%- do columns.append((assay._by_bytes(sql, type) if type else sql) ~ ' as ' ~ name) -%}
    {%- do missing.append(assay._is_missing(name, type)) -%}
    {%- do shown.extend([(macro ~ ': the key ' if loop.first else ', ') ~ key[loop.index0] ~ '=', name]) -%}
{%- endfor -%}
{%- set remedy = '. A key must tell every row apart. To keep rows that share a value together, name that column as group.' -%}
select coalesce(max(
    {{ assay._fail(shown + [' is ', 'case when ' ~ missing | join('\n        or ') ~ " then 'missing' else 'repeated' end", remedy]) }}
    ), 0) as assay_faults
from (
    select {{ assay._wrapped(columns) }}, count(*) as assay_count
    from {{ source }}
    group by {{ range(1, key | length + 1) | join(', ') }}
) as assay_keys
where assay_count > 1 or {{ missing | join('\n    or ') }}
{%- endmacro %}


{# The key's columns under names of our own: assay_id_1... #}
{% macro _key_columns(key, types=none) %}
    {% set columns = {} %}
    {% for name in key %}{% do columns.update({'assay_id_' ~ loop.index: assay._column(name, types)}) %}{% endfor %}
    {% do return(columns) %}
{% endmacro %}
