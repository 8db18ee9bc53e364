{% macro grade(source, scorecard, manifest=none, means=[], unit=none, require=none) %}
{%- set source = assay._source(source, 'grade') -%}
{%- set card = assay._scorecard(scorecard, manifest, require) -%}
{%- set metrics = card.indicators | map(attribute='metric') | list -%}
{%- set names = metrics | map(attribute='name') | unique(case_sensitive=true) | list -%}
{%- set means = assay._columns(means, 'grade', 'means') -%}
{%- for name in means %}{% do assay._one_of(name, names, 'grade', 'means') %}{% endfor -%}
{%- set grains = metrics | map(attribute='grain') | list -%}
{%- set keys = grains | sum(start=[]) | unique(case_sensitive=true) | list %}

with
-- Every cell that the card can ask for.
assay_graded_rollup as {{ assay._materialized() }} (
    {{ assay._resolved_apart(
        assay.rollup(source, rates=names | reject('in', means) | list, means=means, by=keys, unit=unit, strata=card.strata, sets=grains)) }}
),

{% for metric in metrics -%}
-- The cells of indicator {{ loop.index }}.
assay_cells_{{ loop.index }} as (
    select * from assay_graded_rollup
    where metric = {{ assay._literal(metric.name) }}
        {%- for key in keys %}
        and {{ assay._identifier(key) }} {{ '= ' ~ assay._literal(metric.fixed[key]) if key in metric.fixed
            else 'is not null' if key in metric.searched else 'is null' }}
        {%- endfor %}
),

{% if metric.searched -%}
-- Those cells, worst first. Ties go by the values of the keys, taken in the order of their names.
assay_ranking_{{ loop.index }} as (
    {{ assay._ranked_cells('assay_cells_' ~ loop.index, metric.name, metric.grain, metric.min_n, metric.higher_is_better,
        ties=metric.searched | sort(case_sensitive=true)) }}
),

{% endif -%}
{% endfor -%}

-- The one cell that each indicator grades.
assay_chosen as {{ assay._materialized() }} (
    {%- for metric in metrics %}
    {{ 'union all' if not loop.first }}
    select {{ loop.index }} as indicator_number, stratum, n, point, low, high,
    {%- if metric.searched %} selected_from
    from assay_ranking_{{ loop.index }} where role = 'worst'
    {%- else %} {{ assay._bigint('null') }} as selected_from
    from assay_cells_{{ loop.index }} where n >= {{ metric.min_n }}
    {%- endif %}
    {%- endfor %}
),

-- The indicators of the card, each with what to say if it has no cell.
assay_indicators (indicator_number, indicator, name, metric, is_rate, no_cell) as (values
    {%- for indicator in card.indicators %}
    ({{ loop.index }}, {{ assay._literal(indicator.id) }}, {{ assay._text(assay._literal(indicator.name)) }},
        {{ assay._literal(indicator.metric.name) }}, {{ assay._literal(indicator.metric.name not in means) }},
        {{ assay._literal(assay._no_cell_reason(indicator.metric)) }}){{ ',' if not loop.last }}
    {%- endfor %}
),

-- Their rules, in order. Level 1 is the best.
assay_rules (indicator_number, rule_number, level_number, rule_condition, threshold) as (values
    {%- for indicator in card.indicators %}{% set outer = loop %}
    {%- for rule in indicator.rules %}
    ({{ outer.index }}, {{ loop.index }}, {{ card.levels.index(rule.level) + 1 }}, '{{ rule.condition }}', {{
        assay._literal(rule.threshold * 1.0) }}){{ ',' if not (outer.last and loop.last) }}
    {%- endfor %}
    {%- endfor %}
),

-- Each rule with its cell. A point that misses the threshold only by rounding lies on it.
assay_paired as (
    select indicator_number, rule_number, level_number, rule_condition, threshold, low, high,
        {{ assay._snapped('point', 'threshold') }} as compared
    from assay_rules join assay_chosen using (indicator_number)
),

-- Whether each rule holds, fails, is left open by the interval, or lacks the interval that it needs.
assay_tested as (
    select indicator_number, rule_number, level_number, case rule_condition
        {%- for name, condition in assay._grading_conditions().items() %}
        when '{{ name }}' then case when {{ condition.holds }} then 'holds'
            {%- if condition.open %} when {{ condition.open }} then 'open'{% endif %}
            when not ({{ condition.holds }}) then 'fails' else 'unknown' end
        {%- endfor %}
        end as outcome
    from assay_paired
),

-- The first rule that holds.
assay_walked as (
    select *, min(case when outcome = 'holds' then rule_number end) over (partition by indicator_number) as deciding_rule
    from assay_tested
),

-- That rule and the open ones before it give the levels that the evidence allows.
assay_decided as (
    select indicator_number,
        min(case when outcome in ('holds', 'open') then level_number end) as best_number,
        case when max(deciding_rule) is not null then max(case when outcome in ('holds', 'open') then level_number end) end as least_number,
        count(case when outcome = 'unknown' then 1 end) > 0 as lacks_interval
    from assay_walked
    where deciding_rule is null or rule_number <= deciding_rule
    group by indicator_number
),

-- The names of those levels.
assay_levels as (
    select indicator_number, lacks_interval, least_number,
        {%- for column, number in [('at_best', 'best_number'), ('at_least', 'least_number')] %}
        case when not lacks_interval then case {{ number }}
            {%- for level in card.levels %}
            when {{ loop.index }} then {{ assay._literal(level) }}
            {%- endfor %} end end as {{ column }}{{ ',' if not loop.last }}
        {%- endfor %}
    from assay_decided
)

select indicator, name, metric, is_rate, stratum, n, point, low, high, selected_from,
    case when at_best is null then 'ungraded' when at_best = at_least then 'graded' else 'indeterminate' end as verdict,
    case when at_best = at_least then at_best end as level, at_best, at_least,
    case when n is null then no_cell
        when lacks_interval then 'a rule needs an interval, and one value gives none'
        when at_best is null then 'no rule holds'
        when at_least is null then 'the threshold of ' || at_best || ' lies inside the interval, and no later rule holds'
        when at_best <> at_least then 'the threshold of ' || at_best || ' lies inside the interval' end as reason
    {%- if require is not none %},
    coalesce(least_number <= {{ card.levels.index(require) + 1 }} and not lacks_interval, false) as passes
    {%- endif %}
from assay_indicators
left join assay_chosen using (indicator_number)
left join assay_levels using (indicator_number)
order by indicator_number
{% endmacro %}


{% macro _no_cell_reason(metric) %}
    {% set cell = [] %}
    {% for key in metric.fixed %}{% do cell.append(key ~ '=' ~ metric.fixed[key]) %}{% endfor %}
    {% set place = ' in ' ~ cell | join(', ') if cell else '' %}
    {% do return('no cell of ' ~ metric.searched | join(', ') ~ place ~ ' reaches n=' ~ metric.min_n if metric.searched
        else ('no row has ' if metric.min_n == 1 else 'fewer than ' ~ metric.min_n ~ ' rows have ') ~ metric.name ~ place) %}
{% endmacro %}
