{# The training rows of one version in one repeat. An injection needs the names of the `columns`. #}
{% macro _version_rows(training, removals, study, version, repeat, columns=none) -%}
{%- do assay._name(version, study.place, 'version') -%}
{%- do assay._whole_number(repeat, study.place, 'repeat', most=study.ablation.repeats - 1) -%}
with assay_chosen as (
    select assay_row from {{ removals }} where version = {{ assay._literal(version) }} and repeat = {{ repeat }}
)

select * from ({{ assay._changed_rows(training, 'assay_chosen', study, version, repeat, columns) }}) as assay_changed
{%- if version != 'full' %}
where (select case when count(*) = 0 then {{ assay._fail([study.place ~ ': the plan has no version ' ~ assay._shown(version)
    ~ '. Take the names from assay_plan.']) }} else 0 end from assay_chosen) = 0
{%- endif %}
{%- endmacro %}


{# The training rows without those in `chosen`, or for an injection with those corrupted. #}
{% macro _changed_rows(training, chosen, study, version, repeat, columns) -%}
{%- set injection = study.ablation.variants | selectattr('version', 'eq', version) | map(attribute='injection') | list -%}
{%- set injection = injection[0] if injection else none -%}
{%- set names = assay._quoted_names(columns) | join(', ') if columns else '*' -%}
{%- if not injection -%}
select {{ names }} from ({{ assay._part(training, chosen, 'training') }}) as assay_kept
{%- elif injection.kind == 'duplicate' -%}
select {{ names }} from {{ training }}
union all
select {{ names }} from ({{ assay._part(training, chosen, 'holdout') }}) as assay_again
{%- else -%}
{%- do assay._one_of(injection.column, columns, study.place, 'the column of ' ~ version) -%}
select {{ names }} from ({{ assay._part(training, chosen, 'training') }}) as assay_kept
union all
select {% for name in columns %}{{ assay._corrupted(injection, study, repeat) if name == injection.column else assay._identifier(name) }}{{ ', ' if not loop.last }}{% endfor %}
from (
    select *, {{ assay._key_number(study.key) }} as assay_number
    from ({{ assay._part(training, chosen, 'holdout') }}) as assay_picked
) as assay_to_corrupt
{%- endif %}
{%- endmacro %}


{# A shuffle passes each value to the next row in a random circle, so that no row keeps its own. #}
{% macro _corrupted(injection, study, repeat) -%}
    {%- set column = assay._identifier(injection.column) -%}
    {%- if injection.kind == 'null' -%}
        null
    {%- elif injection.kind == 'truncate' -%}
        left({{ column }}, cast({{ assay._whole_division('length(' ~ column ~ ')', 2) }} as integer))
    {%- elif injection.kind == 'shuffle' -%}
        {%- set circle = 'over (order by ' ~ assay._draw_hash('assay_number', assay._salt('shuffle ' ~ repeat, study.ablation.seed)) ~ ', assay_number)' -%}
        case when lead(1) {{ circle }} is null then first_value({{ column }}) {{ circle }} else lead({{ column }}) {{ circle }} end
    {%- else -%}
        {{ injection.sql }}
    {%- endif -%}
{%- endmacro %}
