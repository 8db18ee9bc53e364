{# worst_stratum for every metric and grain of a rollup.
   The overall cell competes with no other, so it stands here only where there are no keys. #}
{% macro _worst_of_each_grain(rollup, by, sets, min_n, higher_is_better, within=[]) -%}
{%- set strata = assay._strata(by, 'study') -%}
{%- set grains = assay._grouping_sets(sets, strata, 'study') -%}
{%- for grain in grains | select | list or grains %}
{{ 'union all' if not loop.first }}
select {{ (within + ['metric']) | join(', ') }}, estimator, grain, stratum,
    {%- for stratum in strata %} {{ assay._text('null') ~ ' as ' if stratum.name not in grain }}{{ assay._identifier(stratum.name) }},{% endfor %}
    n, k, point, low, high, effective_n, confidence_level, role, selected_from
from ({{ assay.worst_stratum(rollup, none, grain, min_n, higher_is_better, within) }}) as assay_worst
{%- endfor %}
{%- endmacro %}
