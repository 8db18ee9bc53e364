{#- A Python model can only name its parents in literals, so this view hands it every table of every
    study, each as a column of structs. In the first row are the studies, which name those columns.
    A dry run with --empty lists none, so that no hook is called. #}
{%- set studies = assay._studies_at('hook', with_lookups=true) -%}
{{ config(enabled=studies | length > 0, materialized='view') }}

{%- set tables, described = [], {} -%}
{%- for study in studies -%}
    {%- set settings = assay._study_settings()[study.name] -%}
    {%- set inputs = {'table': assay._study_table(study)} -%}
    {%- if study.ablation.holdout and 'drawn_holdout' not in assay._stages(study) -%}
        {%- do inputs.update(holdout=assay._relation(study.ablation.holdout, study.place, 'the holdout')) -%}
    {%- endif -%}
    {%- set checks = [] -%}
    {%- for check in study.checks -%}
        {%- if check.kind == 'in_table' -%}
            {%- do tables.append(check.in_table.table) -%}
            {%- set check = dict(check, in_table={'table': 'rows_' ~ tables | length, 'column': check.in_table.column}) -%}
        {%- endif -%}
        {%- do checks.append(check) -%}
    {%- endfor -%}
    {%- for role, relation in inputs.items() -%}
        {%- do tables.append(relation) -%}
        {%- do inputs.update({role: 'rows_' ~ tables | length}) -%}
    {%- endfor -%}
    {%- do described.update({study.name: {'settings': dict(settings, checks=checks) if checks else settings, 'inputs': inputs}}) -%}
{%- endfor %}

select 'studies' as holds, {{ assay._literal(toyaml({'folder': invocation_args_dict.project_dir | string, 'studies': {} if flags.EMPTY else described})) }} as studies
{%- for table in tables %}
union all by name
select 'rows_{{ loop.index }}' as holds, assay_input as rows_{{ loop.index }} from (select * from {{ table }}) as assay_input
{%- endfor %}
