{# A select of a study's results, from its hook or from the user's job, as _ablation_scores reads them. #}
{% macro _study_results(study) %}
    {% if study.calls_hook %}
        {% do return('select * from ' ~ ref('assay', 'assay_hook_results') ~ ' where study = ' ~ assay._literal(study.name)) %}
    {% elif not study.ablation.results %}
        {% do assay._refuse_to_build(study, 'dbt calls `evaluate` on DuckDB only. On ' ~ assay._engine_name()
            ~ ', train in a job of your own, and name the table that it writes as `results`.') %}
        {% do return('select null') %}
    {% endif %}

    {% set relation = assay._relation(study.ablation.results, study.place, 'results') %}
    {% if relation.is_cte %}
        {% do assay._refuse(study.place, 'results cannot be an ephemeral model, whose columns dbt cannot list. Make it a view.') %}
    {% endif %}
    {% set columns = assay._column_types(relation) or {} %}
    {% set found = columns | map('lower') | list %}
    {% set needed = assay._result_columns(found, study) %}
    {% for column in needed if column not in found %}
        {% do assay._refuse_to_build(study, 'the results table ' ~ relation ~ (
            ' has no column ' ~ assay._shown(column) ~ '. It needs ' ~ needed | join(', ') ~ ', and the key where it scores each row.'
            if found else ' does not exist. Run `dbt build --exclude assay_scores+`, then the job that writes it, and build again.')) %}
        {% do return('select * from ' ~ relation) %}
    {% endfor %}
    {% set row = assay._key_text(study.key) if study.key | map('lower') | select('in', found) | list
        else assay._text('assay_row' if 'assay_row' in found else 'null') %}
    {% do return(assay._given_results('(select * from ' ~ relation ~ ') as assay_results', columns, row, study)) %}
{% endmacro %}


{# Stops one model. The plan still builds, and `dbt compile` and `dbt docs` work before there are results. #}
{% macro _refuse_to_build(study, message) %}
    {% if assay._is_building() %}
        {% do assay._refuse(study.place, message) %}
    {% endif %}
{% endmacro %}
