{# A model's whole text: the caller's select for each study at `stage`, stacked, with the column
   `study`. The caller receives the study, then the name of each input in `reads`. A model that no
   study needs is disabled.

   dbt puts an ephemeral model into the first `with` that it takes for the outermost, and in a long
   query it may take an inner one. So the text opens with the outermost. #}
{% macro _each_study(stage, reads=[], with_lookups=false) %}
{%- set studies = assay._studies_at(stage, with_lookups) -%}
{%- set select = caller -%}
{%- do config(enabled=studies | length > 0) -%}
{%- for study in studies -%}
{{ 'with' if loop.first else ',\n' }} study_{{ loop.index }} as (
{% call assay._reading(study, reads) %}{{ select(study, *varargs) }}{% endcall %}
)
{%- endfor -%}
{%- for study in studies %}
select {{ assay._text(assay._literal(study.name)) }} as study, * from study_{{ loop.index }}
{{ 'union all' if not loop.last }}
{%- endfor -%}
{% endmacro %}
