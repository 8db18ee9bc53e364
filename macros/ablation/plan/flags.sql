{# The rows that each variant removes or repairs, from one scan: version, assay_row, assay_number. Where the study
   injects faults, the version assay_invalid holds the rows that fail a check, which are left as they are. #}
{% macro _ablation_flags(training, study) -%}
{%- set variants = study.ablation.variants | rejectattr('share') | list -%}
{%- if study.ablation.injects -%}
    {%- do variants.append(assay._variant('assay_invalid', none, {'checks': study.checks})) -%}
{%- endif -%}
{{ assay._flagged_rows(assay._typed(training, study), variants, study) }}
{%- endmacro %}


{# The holdout's rows that each repair changes. Its target is never repaired. #}
{% macro _holdout_flags(holdout, study) -%}
{{ assay._flagged_rows(assay._typed(holdout, study, true), assay._feature_repairs(study.ablation.variants, study), study) }}
{%- endmacro %}


{% macro _flagged_rows(source, variants, study) -%}
{%- set checks = [] -%}
{%- for variant in variants -%}
    {%- for check in variant.checks if check not in checks %}{% do checks.append(check) %}{% endfor -%}
{%- endfor -%}
{%- set query = assay._check_results(source, checks, study.key, study.place) -%}
{%- set labels = assay._numbered('assay_version', variants or [none]) -%}
-- Whether each row fails each check.
with assay_failures as (
    select assay_checked.*, {{ assay._row_number(study, 'assay_checked', assay._column_types(source)) }} as assay_number
        {%- for check in checks %},
        {{ assay._check_failed(check, query.results[loop.index0]) }} as assay_fails_{{ loop.index0 }}
        {%- endfor %}
    from {{ query.rows }}
),

-- A column for each variant, which holds its name in the rows that it is about.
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

-- Those columns turned into rows.
assay_flagged as (
    select version, assay_row, assay_number
    from (select * from assay_labelled where coalesce({{ (labels + labels[:1]) | batch(6) | map('join', ', ') | join(',\n        ') }}) is not null) as assay_any
    {{ assay._for_each(labels, 'version') }}
)

select version, assay_row, assay_number from assay_flagged where version is not null
{%- endmacro %}
