{# A study's thresholds with the config of a dbt test: each share as a count of the rows that the check now covers. #}
{% macro _with_test_config(thresholds, checks, study) -%}
{%- set counted = [[none, none, 0]] -%}
{%- for check in study.checks -%}
    {%- set counts = check.get('dbt_test', {}).get('counts', 'rows') -%}
    {%- do counted.append([check.name, 'coalesce(sum(n_records), 0)' if counts == 'n_records' else none, 0 if counts == 'values' else 1]) -%}
{%- endfor -%}
select study_shares.*,
    {%- for level in ['warn', 'error'] %}
    case when counts_rows = 1 and {{ level }} is not null
        then '>= ' || {{ assay._text(assay._bigint('greatest(1, floor(' ~ level ~ ' * n_checked))')) }} end as {{ level }}_if,
    {%- endfor %}
    case when warn is not null then fail_calc end as fail_calc
from (
{{ thresholds }}
) as study_shares
left join ({{ assay._constant_rows({'counted': 'text', 'fail_calc': 'text', 'counts_rows': 'bigint'}, counted) }}) as study_counting on counted = check_name
left join (
    {%- if checks %}
    select check_name as checked, sum(n) as n_checked from {{ checks }}
    where grain = 'overall'{{ " and part <> 'holdout'" if study.ablation.holdout_kind == 'table' }}
    group by 1
    {%- else %}
    select {{ assay._text('null') }} as checked, 0 as n_checked
    {%- endif %}
) as study_sizes on checked = check_name
{%- endmacro %}
