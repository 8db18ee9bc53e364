{#- A Python model can only name its parents in literals, so this view hands it all that the hooks need: each study's tables, and the
    steps that say which rows to train on. Each is a column of structs. In the first row are the studies, which name those columns.
    A dry run with --empty lists none, so that no hook is called. #}
{%- set studies = assay._studies_with('scores') | selectattr('calls_hook') | list -%}
{{ config(enabled=studies | length > 0, materialized='view') }}

{%- set selects, described = [], {} -%}
{%- for study in studies -%}
    {%- set inputs = {} -%}
    {%- for name in ['table'] + (['holdout_table'] if study.ablation.holdout_kind == 'table' else []) + assay._chosen_row_steps() -%}
        {%- set ctes = {} -%}
        {%- set cte = assay._study_input(ctes, study, name) -%}
        {%- if cte -%}
            {%- do selects.append(ctes[cte]) -%}
            {%- do inputs.update({name: 'rows_' ~ selects | length}) -%}
        {%- endif -%}
    {%- endfor -%}
    {%- do described.update({study.name: {'settings': assay._study_settings()[study.name], 'inputs': inputs}}) -%}
{%- endfor %}

select 'studies' as holds,
    {{ assay._literal(toyaml({'folder': invocation_args_dict.project_dir | string, 'studies': {} if flags.EMPTY else described})) }} as studies
{%- for select in selects %}
union all by name
select 'rows_{{ loop.index }}' as holds, assay_input as rows_{{ loop.index }} from ({{ select }}) as assay_input
{%- endfor %}
