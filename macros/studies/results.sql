{# A select of a study's results, from its hook or from the user's job, as _ablation_scores reads them. #}
{% macro _study_results(study) %}
    {% set columns = ['plan_id', 'version', 'repeat', 'metric', 'value'] %}
    {% if 'hook' in assay._stages(study) %}
        {% do return('select * from ' ~ ref('assay', 'assay_hook_results') ~ ' where study = ' ~ assay._literal(study.name)) %}
    {% elif not study.ablation.results %}
        {% do assay._refuse_to_build(study, 'dbt calls `evaluate` on DuckDB only. On ' ~ adapter.type()
            ~ ', train in a job of your own, and name the table that it writes as `results`.') %}
        {% do return('select null') %}
    {% endif %}

    {% set relation = assay._relation(study.ablation.results, study.place, 'results') %}
    {% set found = assay._stored_columns(relation, study, 'results') | map('lower') | list %}
    {% for column in columns if column not in found %}
        {% do assay._refuse_to_build(study, 'the results table ' ~ relation ~ (
            ' has no column ' ~ assay._shown(column) ~ '. It needs ' ~ columns | join(', ') ~ ', and the key where it scores each row.'
            if found else ' does not exist. Run `dbt build --exclude assay_scores+`, then the job that writes it, and build again.')) %}
    {% endfor %}
    {% set row = assay._key_text(study.key) if study.key | map('lower') | select('in', found) | list else assay._text('null') %}
    {% do return('select ' ~ columns | join(', ') ~ ', ' ~ row ~ ' as assay_row from ' ~ relation) %}
{% endmacro %}


{# Stops one model. The plan still builds, and `dbt compile` and `dbt docs` work before there are results. #}
{% macro _refuse_to_build(study, message) %}
    {% if assay._is_building() %}
        {% do assay._refuse(study.place, message) %}
    {% endif %}
{% endmacro %}
