{# The repairs among `variants` that a holdout gets too: all but those of the target. #}
{% macro _feature_repairs(variants, study) %}
    {% set found = [] %}
    {% for variant in variants if variant.repair and variant.repair.column | lower != study.ablation.target | lower %}
        {% do found.append(variant) %}
    {% endfor %}
    {% do return(found) %}
{% endmacro %}


{# The `columns` of `rows`, after the repairs of `variants` in the rows that `flags` lists. Values are learned from the rows
   of `training` that `training_flags` does not list. Where two repairs meet in a cell, the first wins. #}
{% macro _repaired_rows(rows, flags, training, training_flags, variants, columns, study) -%}
{%- set types = assay._column_types(assay._typed(rows, study)) -%}
{%- set branches = {} -%}
{%- for variant in variants -%}
    {%- set value = assay._repaired_value(variant.repair, variant.checks[0], 'assay_fill_' ~ loop.index, assay._find_column(variant.repair.column, types)) -%}
    {%- do assay._one_of(variant.repair.column, columns, study.place, 'the column of ' ~ variant.version) -%}
    {%- do branches.setdefault(variant.repair.column, []).append('when assay_failed_' ~ loop.index ~ ' is not null then ' ~ value) -%}
{%- endfor -%}
select
    {%- for name in columns %}
    {% if name in branches %}case {{ branches[name] | join('\n        ') }} else {{ assay._identifier(name) }} end as {% endif -%}
    {{ assay._identifier(name) }}{{ ',' if not loop.last }}
    {%- endfor %}
from {{ rows }} as assay_to_repair
{%- for variant in variants %}
left join (select assay_row as assay_failed_{{ loop.index }} from {{ flags }} where version = {{ assay._literal(variant.version) }}) as assay_failing_{{ loop.index }}
    on assay_failed_{{ loop.index }} = assay_row
{%- if variant.repair.learned %}
cross join (
    select assay_fill as assay_fill_{{ loop.index }} from ({{ assay._learned_fill(training, training_flags, variant, study) }}) as assay_learned
) as assay_filling_{{ loop.index }}
{%- endif %}
{%- endfor %}
{%- endmacro %}


{% macro _learned_fill(training, flags, variant, study) -%}
{%- set failing = '(select assay_row from ' ~ flags ~ ' where version = ' ~ assay._literal(variant.version) ~ ')' -%}
{%- set type = assay._find_column(variant.repair.column, assay._column_types(assay._typed(training, study))) -%}
{{ assay._fill_value(variant.repair, '(' ~ assay._part(training, failing, 'training') ~ ') as assay_passing', type) }}
{%- endmacro %}


{# The value that each learned repair has in a recipe, as text. It is learned from the training rows that the decisions keep. #}
{% macro _recipe_fills(training, flags, decisions, study) -%}
{%- set removed = '(select assay_row from ' ~ flags ~ ' where version in (select variant from ' ~ decisions ~ " where action = 'remove'))" -%}
with assay_remaining as {{ assay._not_materialized() }} (
    {{ assay._part(training, removed, 'training') }}
)

select {{ assay._text('null') }} as variant, {{ assay._text('null') }} as value where false
{%- for variant in study.ablation.variants if variant.repair and variant.repair.learned %}
union all
select {{ assay._literal(variant.version) }}, {{ assay._as_text('assay_fill') }}
from ({{ assay._learned_fill('assay_remaining', flags, variant, study) }}) as assay_learned
{%- endfor %}
{%- endmacro %}
