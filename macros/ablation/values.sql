{# A select of constant rows. `columns` maps each name to text, bigint or double. #}
{% macro _constant_rows(columns, rows) -%}
select
    {%- for name, type in columns.items() %}
    {{ assay._text(name) if type == 'text' else assay._bigint(name) if type == 'bigint' else assay._double(name) }} as {{ name }}{{ ',' if not loop.last }}
    {%- endfor %}
from (values
    {%- for row in rows %}
    ({% for value in row %}{{ assay._literal(value) }}{{ ', ' if not loop.last }}{% endfor %}){{ ',' if not loop.last }}
    {%- endfor %}
) as assay_constants ({{ columns | join(', ') }})
{%- endmacro %}


{# A select of `repeats`, by default all the study's, each with the salt of its draws. As a UNION ALL of
   constants it can crash Spark 4.3, which then fails to serialise the code that it generates. #}
{% macro _repeat_rows(study, repeats=none) -%}
select repeat, assay_salt from (values
    {%- for repeat in repeats or range(study.ablation.repeats) %}
    ({{ assay._bigint(repeat) }}, {{ assay._salt('control ' ~ repeat, study.ablation.seed) }}){{ ',' if not loop.last }}
    {%- endfor %}
) as assay_salts (repeat, assay_salt)
{%- endmacro %}


{# 1 where higher is better for the metric in the column `metric`, -1 where lower is, and NULL where that is
   unknown. Unless the study says, higher is better, but not for a name like a loss's: its verdicts would be upside down. #}
{% macro _direction(study) -%}
    {%- set higher = study.ablation.higher_is_better -%}
    {%- if higher is none -%}
        {%- set loss = '(^|[^a-z])(err(or)?s?|(log)?loss|r?msl?e|mae|s?mape|brier|deviance|perplexity|nll|[wc]er|crps)([^a-z]|$)' -%}
        case when {{ 'metric = ' ~ assay._literal(study.ablation.metric) ~ ' and ' if study.ablation.metric -}}
            (lower(metric) like 'neg%' or not {{ assay._matches('lower(metric)', loss, false, study.place) }}) then 1 end
    {%- elif higher is mapping -%}
        case metric{% for name, is_higher in higher.items() %} when {{ assay._literal(name) }} then {{ 1 if is_higher else -1 }}{% endfor %} end
    {%- else -%}
        {{ '1' if higher else '(-1)' }}
    {%- endif -%}
{%- endmacro %}
