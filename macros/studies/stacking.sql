{# A model's whole text: a step of the graph for each study that has it, stacked, with the column `study`. A caller may reshape
   each select: it receives the study, the select, and the name of each step in `also`. #}
{% macro _step_model(name, also=[], is_result=false, caller=none) %}
{%- set studies = assay._studies_with(name) -%}
{%- do assay._mark_faults(studies, name) -%}
{%- set sound = studies if name == 'checks' else studies | rejectattr('fault') | list -%}
{%- set selects = {} -%}
{#- With no study left, one that gives no rows still gives the table its columns. #}
{%- for study in sound or studies[:1] -%}
    {%- set ctes, others = {}, [] -%}
    {%- set select = assay._step_select(ctes, study, name) -%}
    {%- for other in also %}{% do others.append(assay._study_input(ctes, study, other)) %}{% endfor -%}
    {%- do selects.update({study.name: assay._after_ctes(ctes, caller(study, select, *others) if caller else select, has_rows=sound)}) -%}
{%- endfor -%}
{{ assay._stacked_studies(selects, is_result) }}
{%- endmacro %}


{# The same for a table that people read, which says when it was built. #}
{% macro _result_model(name, also=[], caller=none) %}
{{- assay._step_model(name, also, true, caller) -}}
{% endmacro %}


{# The selects of some studies by name, as one table. A model with none is disabled. While some studies are built alone, the others
   keep their rows.

   dbt puts an ephemeral model into the first `with` that it takes for the outermost, and in a long
   query it may take an inner one. So the text opens with the outermost. #}
{% macro _stacked_studies(selects, is_result) %}
{%- do assay._configure_model(selects) -%}
{%- do assay._configure_keeping('{{ assay._restore_other_studies() }}') if var('assay_only', none) is not none -%}
{%- for select in selects.values() -%}
{{ 'with' if loop.first else ',\n' }} study_{{ loop.index }} as (
{{ select }}
)
{%- endfor -%}
{%- for name in selects %}
select {{ assay._text(assay._literal(name)) }} as study, study_{{ loop.index }}.*{{ ', ' ~ assay._built_at() ~ ' as built_at' if is_result }}
from study_{{ loop.index }}
{{ 'union all' if not loop.last }}
{%- else %}
{%- set earlier = assay._earlier_rows() if var('assay_only', none) is not none else none %}
select {{ '* from ' ~ earlier if earlier else assay._text('null') ~ ' as study' }} where false
{%- endfor -%}
{% endmacro %}


{# dbt does not see that a var has changed, so the model's config holds a digest of it, for `state:modified`. #}
{% macro _configure_model(is_needed) %}
    {% do config(enabled=true if is_needed else false, meta={'assay_studies': local_md5(assay._study_settings() | string)}) %}
{% endmacro %}


{# When this run of dbt began, in UTC. #}
{% macro _built_at() %}
    {% do return('cast(' ~ assay._literal(run_started_at.strftime('%Y-%m-%d %H:%M:%S.%f')[:-3]) ~ ' as timestamp)') %}
{% endmacro %}
