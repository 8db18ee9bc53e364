{%- set selects = {} -%}
{%- for study in assay._studies_with('versions') -%}
    {%- do selects.update({study.name: assay._study_description(study)}) -%}
{%- endfor -%}
{{ assay._stacked_studies(selects, true) }}
