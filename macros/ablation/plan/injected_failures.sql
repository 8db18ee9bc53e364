{# For each injection that names a check, the share of rows that fail it in the first repeat,
   above the share in the full table: version, added_share. #}
{% macro _injected_failures(training, removals, study) -%}
select {{ assay._text('null') }} as version, {{ assay._double('null') }} as added_share where false
{%- for variant in study.ablation.variants if variant.injection and variant.check_name %}
{%- set check = study.checks | selectattr('name', 'eq', variant.check_name) | first %}
union all
select * from (
    with assay_injected as (
        {{ assay._injected_rows(training, assay._removed_in(removals, variant.version, 0), variant, 0, assay._study_columns(study), study) }}
    )

    select {{ assay._literal(variant.version) }} as version,
        {%- for relation in ['assay_injected', training] %}
        {%- set query = assay._check_results(assay._typed(relation, study), [check], study.key, study.place) %}
        {%- set failed = assay._double('case when ' ~ assay._check_failed(check, query.results[0]) ~ ' then 1 else 0 end') %}
        {{ '- ' if loop.last }}(select avg(assay_failed) from (
            select {{ failed }} as assay_failed, {{ query.scopes[0] or 'true' }} as assay_in_scope
            from {{ query.rows }}
        ) as assay_judged where assay_in_scope)
        {%- endfor %} as added_share
) as assay_measured
{%- endfor %}
{%- endmacro %}
