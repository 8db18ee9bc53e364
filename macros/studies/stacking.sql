{# A model's whole text: the caller's select for each study at `stage`, stacked, with the column
   `study`. The caller receives the study, then the name of each input in `reads`. A model that no
   study needs is disabled. #}
{% macro _each_study(stage, reads=[], with_lookups=false) %}
{%- set studies = assay._studies_at(stage, with_lookups) -%}
{%- set select = caller -%}
{%- do config(enabled=studies | length > 0) -%}
{%- for study in studies -%}
select {{ assay._text(assay._literal(study.name)) }} as study, study_result.* from (
{% call assay._reading(study, reads) %}{{ select(study, *varargs) }}{% endcall %}
) as study_result
{{ 'union all\n' if not loop.last }}
{%- endfor -%}
{% endmacro %}
