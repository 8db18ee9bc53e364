{# One row with assay_faults = 0, or a failure that shows a missing or repeated key. #}
{% macro _key_check(source, key, macro) %}
{%- set columns = assay._key_columns(key) -%}
select coalesce(max({{ assay._key_fault(key, macro) }}), 0) as assay_faults
from (
    select {% for name, sql in columns.items() %}{{ sql }} as {{ name }}, {% endfor %}count(*) as assay_count
    from {{ source }}
    group by {{ range(1, key | length + 1) | join(', ') }}
    having count(*) > 1 {%- for sql in columns.values() %} or {{ assay._is_missing(sql) }}{% endfor %}
) as assay_faulty_keys
{%- endmacro %}


{# The key's columns under names of our own: assay_id_1... #}
{% macro _key_columns(key) %}
    {% set columns = {} %}
    {% for column in key %}{% do columns.update({'assay_id_' ~ loop.index: assay._identifier(column)}) %}{% endfor %}
    {% do return(columns) %}
{% endmacro %}


{# Fails, showing the key in a row of _key_columns, which is either missing or repeated. #}
{% macro _key_fault(key, macro) %}
    {% set shown, missing = [], [] %}
    {% for column in assay._key_columns(key) %}
        {% do shown.extend([(macro ~ ': the key ' if loop.first else ', ') ~ key[loop.index0] ~ '=', column]) %}
        {% do missing.append(assay._is_missing(column)) %}
    {% endfor %}
    {% set remedy = 'A key must tell every row apart. To keep rows that share a value together, name that column as group.' %}
    {% do return(assay._fail(shown + [' is ', 'case when ' ~ missing | join(' or ') ~ " then 'missing' else 'repeated' end", '. ' ~ remedy])) %}
{% endmacro %}
