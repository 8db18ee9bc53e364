{# What this build adds to assay_history for one study. A decision from an earlier build than the checks is not repeated. #}
{% macro _history_rows(study) -%}
{%- set decides = study.graph.decisions.needed -%}
{%- call(checks, plan_id, decisions) assay._reading(dict(study, fails_apart=false), ['checks', 'plan_id', 'decisions']) -%}
select {{ assay._text(assay._literal(study.name)) }} as study, {{ 'coalesce(study_decided.built_at, checked_at)' if decides else 'checked_at' }} as built_at,
    {{ assay._text(assay._literal(invocation_id)) }} as invocation_id,
    {{ '(select max(plan_id) from ' ~ plan_id ~ ')' if plan_id else assay._text('null') }} as plan_id,
    study_counted.check_name, n, failed,
    {{ 'action, delta, low, high' if decides else assay._text('null') ~ ' as action' }}
    {%- for name in ['delta', 'low', 'high'] if not decides %}, {{ assay._double('null') }} as {{ name }}{% endfor %}
from (
    select check_name, max(built_at) as checked_at, {{ assay._bigint('sum(n)') }} as n, {{ assay._bigint('sum(failed)') }} as failed
    from {{ checks }}
    where grain = 'overall'{{ " and part <> 'holdout'" if study.ablation and study.ablation.holdout_kind == 'table' }}
    group by check_name
) as study_counted
{%- if decides %}
left join {{ decisions }} as study_decided on study_decided.check_name = study_counted.check_name and study_decided.built_at >= checked_at
{%- endif %}
{%- endcall -%}
{%- endmacro %}


{# The whole text of assay_history: its earlier rows, and those of each build that it does not have yet. #}
{% macro _history_model() %}
{%- set studies = assay._studies_with('checks') -%}
{%- do assay._configure_model(studies) -%}
{%- do assay._configure_keeping() -%}
{%- set earlier = assay._earlier_rows() -%}
{%- set columns = 'study, built_at, invocation_id, plan_id, check_name, n, failed, action, delta, low, high' -%}
with study_new as (
    select {{ assay._text('null') }} as study, {{ assay._built_at() }} as built_at
        {%- for name, type in {'invocation_id': 'text', 'plan_id': 'text', 'check_name': 'text', 'n': 'bigint', 'failed': 'bigint',
            'action': 'text', 'delta': 'double', 'low': 'double', 'high': 'double'}.items() %},
        {{ assay._cast('null', type) }} as {{ name }}
        {%- endfor %}
    where false
    {%- for study in studies %}
    union all
    select {{ columns }} from (
{{ assay._history_rows(study) }}
    ) as study_{{ loop.index }}
    {%- endfor %}
)

select {{ columns }} from study_new
{%- if earlier %}
where not exists (select 1 from {{ earlier }} as study_earlier where study_earlier.study = study_new.study and study_earlier.built_at = study_new.built_at)
union all
select {{ columns }} from {{ earlier }}
{%- endif %}
{% endmacro %}
