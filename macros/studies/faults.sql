{# Studies share their tables, so a query that fails for one would stop them all. Where there are several ablations, a fault in the
   data or in the results is therefore first written down: in assay_table_faults, or in assay_scores. Later models leave that study
   out, and a model that nothing reads then fails with the message. #}

{# One row, `fault`, if the study's rows cannot be planned. #}
{% macro _table_faults(rows, holdout_rows, study) -%}
{%- set key = study.key | join(', ') -%}
with assay_sided as (
    select assay_row, 0 as assay_side from {{ rows }}
    {%- if holdout_rows %}
    union all
    select assay_row, 1 from {{ holdout_rows }}
    {%- endif %}
),

-- The keys that are missing or repeated.
assay_keys as (
    select assay_row, min(assay_side) < max(assay_side) as is_shared
    from assay_sided
    group by assay_row
    having count(*) > 1 or assay_row is null
),

-- Each fault in words.
assay_faults as (
    select case
        when assay_row is null then {{ assay._message(['the key ' ~ key ~ ' is missing in a row. A key must tell every row apart.']) }}
        when is_shared then {{ assay._message(['the key ' ~ key ~ '=', 'assay_row',
            ' is in both the training table and the holdout. Remove it from one side.']) }}
        else {{ assay._message(['the key ' ~ key ~ '=', 'assay_row', ' is repeated. A key must tell every row apart.']) }}
        end as fault
    from assay_keys
    {%- for relation in [rows, holdout_rows] if relation %}
    union all
    select {{ assay._message(['the ' ~ ('table' if loop.first else 'holdout') ~ ' has no rows.']) }}
    from (select count(*) as n from {{ relation }}) as assay_counted where n = 0
    {%- endfor %}
)

select fault from (select min({{ assay._sorted_text('fault') }}) as fault from assay_faults) as assay_first
where {{ 'false' if flags.EMPTY else 'fault is not null' }}
{%- endmacro %}


{# Gives `fault` to each of the studies in which a step before `step` found one. #}
{% macro _mark_faults(studies, step) %}
    {% set apart = studies | selectattr('ablation') | selectattr('fails_apart') | list %}
    {% set before = (apart[0].graph | list)[:(apart[0].graph | list).index(step)] if apart else [] %}
    {% for gate in ['scores', 'table_faults'] if gate in before %}
        {% set faults = assay._stored_faults(ref('assay', 'assay_' ~ gate)) %}
        {% for study in apart if study.name in faults %}
            {% do study.update(fault=faults[study.name]) %}
        {% endfor %}
    {% endfor %}
{% endmacro %}


{# The `fault` of each study that has one in a table. #}
{% macro _stored_faults(relation) %}
    {% set faults = {} %}
    {% if assay._is_building() %}
        {% for row in run_query('select study, fault from ' ~ relation ~ ' where fault is not null') %}
            {% do faults.update({row[0]: row[1]}) %}
        {% endfor %}
    {% endif %}
    {% do return(faults) %}
{% endmacro %}


{# A model's whole text: fails with the faults that `step` wrote down, and else lists the studies that passed it. #}
{% macro _fault_alarm(step) %}
{%- set studies = assay._studies_with(step) | selectattr('fails_apart') | list -%}
{%- set faults = assay._stored_faults(ref('assay', 'assay_' ~ step)) if studies else {} -%}
{%- set messages, selects = [], {} -%}
{%- for study in studies -%}
    {%- do messages.append(study.place ~ ': ' ~ faults[study.name]) if study.name in faults -%}
    {%- do selects.update({study.name: 'select true as is_sound'}) -%}
{%- endfor -%}
{%- do assay._refuse('', messages | join('\n') ~ '\nOther studies are not affected.') if messages -%}
{{ assay._stacked_studies(selects, true) }}
{%- endmacro %}
