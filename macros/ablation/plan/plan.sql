{% macro _ablation_plan(versions, study) -%}
select version, kind, description, n_removed, share_removed, evaluations,
    strategy, check_name, series, setting, n_corrupted, control, nullif(scored_as, version) as same_as, n_repaired
from {{ versions }}
where note is null
order by place
{%- endmacro %}


{# One row, `plan_id`, that changes with any value in the data and with any row of any version.
   It begins with a letter, so that a spreadsheet never reads it as a number. #}
{% macro _plan_id(training, holdout, held_out, versions, study) -%}
{%- set ablation = study.ablation -%}
{%- set settings = [study.key, ablation.control, ablation.repeats, ablation.seed,
    ablation.variants | map(attribute='injection') | select | list] -%}
{%- for variant in ablation.variants if variant.repair -%}
    {%- do settings.append([variant.description, ablation.target]) -%}
{%- endfor -%}
with assay_planned as (
    select version, n_removed, n_drawn, signature from {{ versions }} where note is null
)

{%- set parts = [assay._literal(local_md5(tojson(settings)))] %}
{%- for relation in [training, '(select assay_row, fold from ' ~ held_out ~ ')' if ablation.folds else holdout, 'assay_planned'] if relation %}
    {%- do parts.append('(' ~ assay._fingerprint(relation) ~ ')') %}
{%- endfor %}

select 'p' || substr({{ assay._md5(parts | join("\n    || ' ' || ")) }}, 1, 20) as plan_id
{%- endmacro %}
