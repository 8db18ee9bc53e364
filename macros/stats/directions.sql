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
