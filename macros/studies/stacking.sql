{# A model's whole text: a step of the graph for each study that has it, stacked, with the column `study`. A model that no study
   needs is disabled. A caller may reshape each select: it receives the study, the select, and the name of each step in `also`.

   dbt puts an ephemeral model into the first `with` that it takes for the outermost, and in a long
   query it may take an inner one. So the text opens with the outermost. #}
{% macro _step_model(name, also=[], caller=none) %}
{%- set studies = assay._studies_with(name) -%}
{%- do config(enabled=studies | length > 0) -%}
{%- for study in studies -%}
{%- set ctes, others = {}, [] -%}
{%- set select = assay._step_select(ctes, study, name) -%}
{%- for other in also %}{% do others.append(assay._study_input(ctes, study, other)) %}{% endfor -%}
{{ 'with' if loop.first else ',\n' }} study_{{ loop.index }} as (
{{ assay._after_ctes(ctes, caller(study, select, *others) if caller else select) }}
)
{%- endfor -%}
{%- for study in studies %}
select {{ assay._text(assay._literal(study.name)) }} as study, * from study_{{ loop.index }}
{{ 'union all' if not loop.last }}
{%- endfor -%}
{% endmacro %}
