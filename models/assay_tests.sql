{%- set selects = {} -%}
{%- for study in assay._studies_with(none) if study.tested -%}
    {%- do assay._look_up_tested_tables(study, none) -%}
    {%- do selects.update({study.name: assay._listed_tests(study)}) -%}
{%- endfor -%}
{{ assay._stacked_studies(selects, true) }}
