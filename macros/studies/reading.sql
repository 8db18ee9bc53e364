{# The installing project's studies by name, as they were written. #}
{% macro _study_settings() %}
    {% set studies = var('assay_studies', none) or {} %}
    {% if studies is not mapping %}
        {% do assay._refuse('', 'the var assay_studies must map the name of each study to its settings, not ' ~ assay._shown(studies) ~ '.') %}
    {% endif %}
    {% do return(studies) %}
{% endmacro %}


{# One study, validated, with its `graph`. #}
{% macro _project_study(name) %}
    {% set study = assay._study(assay._study_settings()[assay._name(name, 'assay_studies', 'the name of a study')], name) %}
    {% set ablation = study.ablation or {} %}
    {% do study.update(is_scored=ablation.get('results') or ablation.get('evaluate')) %}
    {% do study.update(graph=assay._study_graph(study), calls_hook=study.is_scored and not ablation.results and assay._runs_hooks()) %}
    {% do return(study) %}
{% endmacro %}


{# Finds the tables of a study's in_table checks. That makes them parents of the model, so only the steps that run checks do it. #}
{% macro _look_up_tables(study) %}
    {% set checks = study.checks + (study.ablation.variants | sum(attribute='checks', start=[]) if study.ablation else []) %}
    {% for check in checks if check.kind == 'in_table' and check.in_table.table.render is not defined %}
        {% do check.in_table.update(table=assay._relation(
            dict(check.in_table, model=check.in_table.get('model') or check.in_table.table), study.place, 'in_table')) %}
    {% endfor %}
{% endmacro %}


{# The studies that have a step. #}
{% macro _studies_with(step) %}
    {% set studies = [] %}
    {% for name in assay._study_settings() %}
        {% set study = assay._project_study(name) %}
        {% do studies.append(study) if study.graph[step].needed %}
    {% endfor %}
    {% do return(studies) %}
{% endmacro %}


{# The study that a public macro was asked for. #}
{% macro _ablation_study(name, macro) %}
    {% set study = assay._project_study(assay._one_of(name, assay._study_settings(), macro, 'the study')) %}
    {% if not study.ablation %}
        {% do assay._refuse(macro, 'the ' ~ study.place ~ ' has no `ablation`. Add one.') %}
    {% endif %}
    {% do return(study) %}
{% endmacro %}
