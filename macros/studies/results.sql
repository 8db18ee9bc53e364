{# A select of a study's results, from its hook or from the user's job, as _ablation_scores reads them. #}
{% macro _study_results(study) %}
    {% do study.update(reports_faults=study.fails_apart and not flags.EMPTY) %}
    {% if study.calls_hook %}
        {% set relation = ref('assay', 'assay_hook_results') %}
        {% set fault = assay._stored_faults(relation).get(study.name) if study.reports_faults else none %}
        {% do return(assay._no_results(study, fault) if fault else 'select * from ' ~ relation ~ ' where study = ' ~ assay._literal(study.name)) %}
    {% elif not study.ablation.results %}
        {% do return(assay._no_results(study, 'dbt calls `evaluate` on DuckDB only. On ' ~ assay._engine_name()
            ~ ', name a source as `results`, and write it by a job of your own, or on PostgreSQL by `assay train`.')) %}
    {% endif %}

    {% set relation = assay._relation(study.ablation.results, study.place, 'results') %}
    {% if relation.is_cte %}
        {% do assay._refuse(study.place, 'results cannot be an ephemeral model, whose columns dbt cannot list. Make it a view.') %}
    {% endif %}
    {% set columns = assay._column_types(relation) or {} %}
    {% set found = columns | map('lower') | list %}
    {% set needed = assay._result_columns(found, study) %}
    {% for column in needed if column not in found %}
        {% do return(assay._no_results(study, 'the results table ' ~ relation ~ (
            ' has no column ' ~ assay._shown(column) ~ '. It needs ' ~ needed | join(', ') ~ ', and the key where it scores each row.'
            if found else ' does not exist. Run `dbt build --exclude assay_scores+`, then the job that writes it, and build again.'))) %}
    {% endfor %}
    {% set values = [] %}
    {% for name, type in columns.items() %}
        {% set is_spelled = type.kind == 'text' and name | lower in ['repeat', 'fold', 'value'] and name | lower not in study.key | map('lower') | list %}
        {% do values.append((assay._number_in_text(assay._identifier(name), '.') ~ ' as ' if is_spelled else '') ~ assay._identifier(name)) %}
    {% endfor %}
    {% set row = assay._key_text(study.key) if study.key | map('lower') | select('in', found) | list
        else assay._text('assay_row' if 'assay_row' in found else 'null') %}
    {% do return(assay._given_results('(select ' ~ values | join(', ') ~ ' from ' ~ relation ~ ') as assay_results', columns, row, study)) %}
{% endmacro %}


{# Results with no rows, for a study whose own cannot be read. `fault` says why. #}
{% macro _no_results(study, fault) %}
    {% do study.update(results_fault=fault) if study.fails_apart else assay._refuse_to_build(study, fault) %}
    {% do return(assay._constant_rows(dict({'plan_id': 'text'}, **assay._score_columns()), [[none] * 8]) ~ ' where false') %}
{% endmacro %}


{% macro _score_columns() %}
    {% do return({'version': 'text', 'repeat': 'bigint', 'fold': 'bigint', 'metric': 'text', 'assay_row': 'text', 'value': 'double', 'label': 'text'}) %}
{% endmacro %}


{# A study's rows of assay_scores, from the `select` of its step. #}
{% macro _scores_or_fault(select, study) -%}
{%- if study.results_fault -%}
{{ assay._constant_rows(dict(assay._score_columns(), fault='text'), [[none] * 7 + [study.results_fault]]) }}
{%- elif study.reports_faults -%}
{{ select }}
{%- else -%}
select *, {{ assay._text('null') }} as fault from (
{{ select }}
) as study_scored
{%- endif -%}
{%- endmacro %}


{# Stops one model. The plan still builds, and `dbt compile` and `dbt docs` work before there are results. #}
{% macro _refuse_to_build(study, message) %}
    {% if assay._is_building() %}
        {% do assay._refuse(study.place, message) %}
    {% endif %}
{% endmacro %}
