{# In a warehouse a row has no position, only its key. A study that checks its key for uniqueness must still tell apart the rows
   that repeat or lack one. They are never held out, since a score could not name them. So the holdout cannot be one of groups
   or of the latest rows, which they would leak into. #}
{% macro _key_may_repeat(study) %}
    {% set holdout = study.ablation.holdout or {} if study.ablation else none %}
    {% set in_warehouse = study.name is not none or study.get('is_built') %}
    {% if holdout is none or not in_warehouse or not study.column_types or holdout.get('group') or holdout.get('order_by') %}
        {% do return(false) %}
    {% endif %}
    {% for check in study.checks if check.kind == 'unique' and not check.unique | map('lower') | reject('in', study.key | map('lower') | list) | list %}
        {% do return(true) %}
    {% endfor %}
    {% do return(false) %}
{% endmacro %}


{# The table with assay_row: the key as text, which is numbered where it is repeated or missing. #}
{% macro _numbered_copies(table, study) -%}
{%- set types = assay._column_types(assay._typed(table, study)) -%}
select {{ assay._wrapped(assay._quoted_names(types | list)) }},
    case when count(*) over (partition by assay_key) = 1 and assay_key is not null then assay_key
    else coalesce(assay_key, '') || ' (copy ' || {{ assay._text('row_number() over (partition by assay_key order by assay_content)') }} || ')'
    end as assay_row
from (
    select *, {{ assay._key_text(study.key) }} as assay_key,
        {{ assay._row_as_json('assay_copy', types) }} as assay_content
    from {{ table }} as assay_copy
) as assay_copies
{%- endmacro %}


{# What follows `from` for the rows whose key is their own. #}
{% macro _with_sound_keys(rows, study) -%}
{%- set key = assay._key_text(study.key) -%}
(
    select * from (select *, count({{ key }}) over (partition by {{ key }}) as assay_copies from {{ rows }}) as assay_counted
    where assay_copies = 1
) as assay_sound
{%- endmacro %}


{# The number on which a row's draws depend. #}
{% macro _row_number(study, alias, types) %}
    {% set number = assay._key_number(study.key, alias, types) %}
    {% do return('case when assay_row = ' ~ assay._key_text(study.key, alias) ~ '\n        then ' ~ number
        ~ '\n        else ' ~ assay._md5_number('assay_row') ~ ' end' if assay._key_may_repeat(study) else number) %}
{% endmacro %}
