{#- A Python model can only name its parents in literals, so this view hands it all that the hooks need: each study's tables, and the
    steps that say which rows to train on. Each is a column of structs. In the first row are the studies, which name those columns.
    A dry run with --empty lists none, so that no hook is called. #}
{%- set studies = assay._studies_with('scores') | selectattr('calls_hook') | list -%}
{%- do assay._configure_model(studies) -%}
{%- do assay._mark_faults(studies, 'scores') -%}
{{ config(materialized='view') }}

{%- set selects, described = [], {} -%}
{%- for study in studies | rejectattr('fault') -%}
    {%- set inputs = {} -%}
    {%- for name, select in assay._hook_selects(study).items() -%}
        {%- do selects.append(select) -%}
        {%- do inputs.update({name: 'rows_' ~ selects | length}) -%}
    {%- endfor -%}
    {%- do described.update({study.name: {'settings': study.settings, 'inputs': inputs, 'fails_apart': study.fails_apart}}) -%}
{%- endfor %}

with study_described as (
    select {{ assay._literal(toyaml({'folder': invocation_args_dict.project_dir | string, 'studies': {} if flags.EMPTY else described})) }} as studies
)

select 'studies' as holds, studies from study_described
{%- for select in selects %}
union all by name
select 'rows_{{ loop.index }}' as holds, assay_input as rows_{{ loop.index }} from ({{ select }}) as assay_input
{%- endfor %}
