{# The ablation's macros know a row by the column assay_row. In dbt that is its key, as text. #}
{% macro _keyed(source, study) -%}
select *, {{ assay._key_text(study.key) }} as assay_row
from {{ assay._source(source, study.place) }}
{%- endmacro %}


{# The rows to set aside: the test part of assay.split with the same arguments. #}
{% macro _held_out(rows, study) -%}
{%- set holdout = study.ablation.holdout -%}
{%- set columns, key, by = {'assay_row': 'assay_row'}, [], {} -%}
{#- Only these columns are passed on, as the table may have a `split` of its own. #}
{%- for name in study.key + assay._columns(holdout.get('group'), study.place, 'holdout.group') + (holdout.get('bins') or {}) | list -%}
    {%- do columns.update({assay._identifier(name): assay._identifier(name)}) -%}
{%- endfor -%}
{%- for stratum in assay._strata(holdout.get('by'), study.place) -%}
    {%- do columns.update({'assay_by_' ~ loop.index: stratum.sql}) -%}
    {%- do by.update({stratum.name: 'assay_by_' ~ loop.index}) -%}
{%- endfor -%}
with assay_to_divide as {{ assay._not_materialized() }} (
    select {% for name, sql in columns.items() %}{{ sql }} as {{ name }}{{ ', ' if not loop.last }}{% endfor %}
    from {{ rows }}
),

assay_divided as (
    {{ assay.split('assay_to_divide', {'train': (1 - holdout.share) | round(15), 'test': holdout.share},
        by=by or none, key=study.key, seed=study.ablation.seed, bins=holdout.get('bins'), group=holdout.get('group')) }}
)

select assay_row from assay_divided where split = 'test'
{%- endmacro %}


{# The `training` or the `holdout` part of the rows. #}
{% macro _part(rows, held, part) -%}
select *
from {{ rows }} as assay_rows
where {{ 'not ' if part == 'training' }}exists (select 1 from {{ held }} as assay_held where assay_held.assay_row = assay_rows.assay_row)
{%- endmacro %}
