{# The rows that each variant removes, from one scan: version, assay_row, assay_number. Where the study
   injects faults, the version assay_invalid holds the rows that fail a check, which are left as they are. #}
{% macro _ablation_flags(training, study) -%}
{%- set variants = study.ablation.variants | rejectattr('injection') | list -%}
{%- if study.ablation.injects -%}
    {%- do variants.append(assay._variant('assay_invalid', none, none, {'checks': study.checks})) -%}
{%- endif -%}
{%- set checks = [] -%}
{%- for variant in variants -%}
    {%- for check in variant.checks if check not in checks %}{% do checks.append(check) %}{% endfor -%}
{%- endfor -%}
{%- set query = assay._check_results(training, checks, study.key, study.place) -%}
{%- set labels = assay._numbered('assay_version', variants or [none]) -%}
with assay_failures as (
    select assay_checked.*, {{ assay._key_number(study.key, 'assay_checked') }} as assay_number
        {%- for check in checks %},
        {{ assay._check_failed(check, query.results[loop.index0]) }} as assay_fails_{{ loop.index0 }}
        {%- endfor %}
    from {{ query.rows }}
),

assay_labelled as (
    select assay_row, assay_number
        {%- for variant in variants %},
        {% if variant.grouping -%}
            {{ variant.grouping }}
        {%- else -%}
            case when {% for check in variant.checks %}assay_fails_{{ checks.index(check) }}{{ ' or ' if not loop.last }}
                {%- else %}{{ variant.condition or 'false' }}{% endfor %} then {{ assay._literal(variant.version) }} end
        {%- endif %} as {{ labels[loop.index0] }}
        {%- else %}, {{ assay._text('null') }} as {{ labels[0] }}
        {%- endfor %}
    from assay_failures
),

assay_flagged as (
    select {{ assay._each_of(labels) }} as version, assay_row, assay_number
    from assay_labelled
    where {{ labels | join(' is not null or ') }} is not null
)

select version, assay_row, assay_number from assay_flagged where version is not null
{%- endmacro %}
