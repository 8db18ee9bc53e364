{# The training rows, with those in `chosen` corrupted as a variant's `injection` says. #}
{% macro _injected_rows(training, chosen, variant, repeat, columns, study) -%}
{%- set injection = variant.injection -%}
{%- set names = assay._quoted_names(columns) | join(', ') -%}
{%- if injection.kind == 'duplicate' -%}
select {{ names }} from {{ training }} as assay_once
union all
select {{ names }} from ({{ assay._part(training, chosen, 'holdout') }}) as assay_again
{%- else -%}
{%- do assay._one_of(injection.column, columns, study.place, 'the column of ' ~ variant.version) -%}
select {{ names }} from ({{ assay._part(training, chosen, 'training') }}) as assay_kept
union all
select {% for name in columns -%}
    {{ assay._corrupted(injection, study, repeat) if name == injection.column else assay._identifier(name) }}{{ ', ' if not loop.last }}
{%- endfor %}
from (
    select *, {{ assay._key_number(study.key) }} as assay_number
    from ({{ assay._part(training, chosen, 'holdout') }}) as assay_picked
) as assay_to_corrupt
{%- endif %}
{%- endmacro %}


{# A shuffle passes each value to the next row in a random circle, so that no row keeps its own. A typed injection has SQL for a
   number, a text or a boolean as its `choices`, and leaves a column of another type as it is. #}
{% macro _corrupted(injection, study, repeat) -%}
    {%- set column = assay._identifier(injection.column) -%}
    {%- if injection.kind == 'null' -%}
        null
    {%- elif injection.kind == 'truncate' -%}
        substr({{ column }}, 1, cast({{ assay._whole_division('length(' ~ column ~ ')', 2) }} as integer))
    {%- elif injection.kind == 'shuffle' -%}
        {%- set salt = assay._salt('shuffle ' ~ repeat, study.ablation.seed) -%}
        {%- set circle = 'over (order by ' ~ assay._draw_hash('assay_number', salt) ~ ', assay_number)' -%}
        case when lead(1) {{ circle }} is null then first_value({{ column }}) {{ circle }} else lead({{ column }}) {{ circle }} end
    {%- elif injection.kind == 'typed' -%}
        {%- set kind = (assay._find_column(injection.column, assay._column_types(assay._typed('rows', study))) or {}).get('kind') -%}
        {{ injection.choices.get('number' if kind in ['integer', 'float', 'decimal'] else kind, column) }}
    {%- else -%}
        {{ injection.sql }}
    {%- endif -%}
{%- endmacro %}


{# What follows `from` for the rows that a version has in `removals` in one repeat. #}
{% macro _removed_in(removals, version, repeat) -%}
(select assay_row from {{ removals }} where version = {{ assay._literal(version) }} and repeat = {{ repeat }})
{%- endmacro %}


{# The columns of a study's table. Until they are known, as while dbt parses, those that the study names stand in. #}
{% macro _study_columns(study) %}
    {% set changed = study.ablation.variants | map(attribute='injection') | select | list + study.ablation.variants | map(attribute='repair') | select | list %}
    {% do return((study.column_types or (study.key + changed | map(attribute='column') | select | list) | unique) | list) %}
{% endmacro %}
