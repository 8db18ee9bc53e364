{% macro profile(source, target=none, key=none) %}
{%- set table = assay._profiled(source, target, key, 'profile') -%}
{%- set source = assay._source(source, 'profile') -%}
{%- set no_text, no_number = assay._text('null'), assay._double('null') -%}
{%- if not table -%}
select * from {{ source }}
{%- else -%}
with
{%- if table.numbers %}
{{ assay._histogram_steps(source, table.numbers) }},

{{ assay._pile_steps() }},

{{ assay._slip_steps() }},

{{ assay._outlier_steps() }},

{{ assay._number_finding_steps() }},
{% endif %}
{%- if table.labels %}
{{ assay._label_steps(source, table.labels, table.types) }},
{% endif %}
assay_names as (
    -- The columns, by their place among the numbers or among the others.
    select * from (values
        {%- for name in table.numbers + table.labels %}
        {%- set is_number = loop.index <= table.numbers | length %}
        ({{ is_number | lower }}, {{ loop.index if is_number else loop.index - table.numbers | length }}, {{ assay._text(assay._literal(name)) }},
            {{- ' ' ~ (name in table.features) | lower }}){{ ',' if not loop.last }}
        {%- endfor %}
    ) as assay_listed (is_number, place, column_name, is_feature)
),

assay_columns as {{ assay._materialized() }} (
    -- The rows of each column, its missing values, and its pairs of equal values in either order.
    {%- if table.numbers %}
    select column_name, is_feature, missing + present as n, missing, sum(n * (per_value - 1)) + missing * (missing - 1) as equal_pairs
    from assay_histogram
    join assay_names on is_number and assay_names.place = assay_histogram.place
    group by column_name, is_feature, missing, present
    {%- endif %}
    {{- '\n    union all' if table.numbers and table.labels }}
    {%- if table.labels %}
    select column_name, is_feature, missing + present as n, missing, equal_pairs
    from assay_label_columns
    join assay_names on not is_number and assay_names.place = assay_label_columns.place
    {%- endif %}
),
{% if table.features %}
{{ assay._copy_steps(source, table.features, table.target, table.types) }},
{% endif %}
{%- set no_numbers = 'null, null, null, null, null, null' %}
assay_findings as (
    -- A feature that is mostly missing is taken to be so on purpose.
    select
        'missing' as finding, column_name, missing as failed, {{ no_text }} as label, {{ no_text }} as usual
        {%- for name in ['low', 'high', 'typical', 'nearest', 'bound', 'factor'] %},
        {{ no_number }} as {{ name }}
        {%- endfor %}
    from assay_columns
    where missing > 0 and missing < n and (2 * missing <= n{{ ' or column_name = ' ~ assay._literal(table.target) if table.target }})
    {%- if table.numbers %}
    union all
    select finding, column_name, failed, null, null, low, high, typical, nearest, bound, factor
    from assay_number_findings
    join assay_names on is_number and assay_names.place = assay_number_findings.place
    {%- endif %}
    {%- if table.labels %}
    union all
    select finding, column_name, failed, label, usual, {{ no_numbers }}
    from assay_label_findings
    join assay_names on not is_number and assay_names.place = assay_label_findings.place
    {%- endif %}
    {%- if table.features %}
    union all
    select finding, null, failed, null, null, {{ no_numbers }} from assay_copies where failed > 0
    union all
    select 'identifier', column_name, 0, null, null, {{ no_numbers }} from assay_identifiers
    {%- endif %}
)

select finding, column_name, {{ assay._bigint('failed') }} as failed, n, label, usual, low, high, typical, nearest, bound, factor
from assay_findings
cross join (select count(*) as n from {{ source }}) as assay_size
{%- endif %}
{% endmacro %}


{# The columns to profile, as `numbers` and `labels`; the `features`, over which copies are sought; the `target`; and all `types`. #}
{% macro _profiled(source, target, key, macro) %}
    {% set types = assay._known_columns(source, macro) %}
    {% if not types %}
        {% do return(none) %}
    {% endif %}
    {% set target = none if target is none else assay._whole_column(assay._name(target, macro, 'target'), types, macro) %}
    {% if target and types[target].kind in ['list', 'struct', 'other'] %}
        {% do assay._refuse(macro, 'the target must hold numbers, text, booleans or dates, but ' ~ assay._shown(target) ~ ' is ' ~ types[target].type ~ '.') %}
    {% endif %}
    {% set keys, numbers, labels, features = [], [], [], [] %}
    {% for name in assay._columns(key, macro, 'key') %}
        {% do keys.append(assay._whole_column(name, types, macro)) %}
    {% endfor %}
    {% for name, type in types.items() if name not in keys or name == target %}
        {% do (numbers if type.kind in ['integer', 'float', 'decimal'] else labels).append(name) %}
        {% if name != target and (type.kind != 'other' or type.type | lower == 'uuid') %}
            {% do features.append(name) %}
        {% endif %}
    {% endfor %}
    {% if not numbers and not labels %}
        {% do assay._refuse(macro, 'the table has no column but its key, so there is nothing to check.') %}
    {% endif %}
    {# A unique check takes at most 1000 columns. #}
    {% do return({'types': types, 'target': target, 'numbers': numbers, 'labels': labels, 'features': features if features | length <= 1000 else []}) %}
{% endmacro %}
