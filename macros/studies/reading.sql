{# The installing project's studies by name, as they were written. #}
{% macro _study_settings() %}
    {% set studies = var('assay_studies', none) or {} %}
    {% if studies is not mapping %}
        {% do assay._refuse('', 'the var assay_studies must map the name of each study to its settings, not ' ~ assay._shown(studies) ~ '.') %}
    {% endif %}
    {% do return(studies) %}
{% endmacro %}


{# One study, validated. Naming a table makes it a parent of the model, so the tables of in_table
   checks are looked up only `with_lookups`. #}
{% macro _project_study(name, with_lookups=false) %}
    {% set settings = assay._study_settings()[assay._name(name, 'assay_studies', 'the name of a study')] %}
    {% set study = assay._study(settings, name) %}
    {% if with_lookups and study.checks %}
        {% for check in study.checks if check.kind == 'in_table' %}
            {% do check.in_table.update(table=assay._relation(
                dict(check.in_table, model=check.in_table.get('model') or check.in_table.table), study.place, 'in_table')) %}
        {% endfor %}
        {% set study = assay._study(dict(settings, checks=study.checks), name) %}
    {% endif %}
    {% do return(study) %}
{% endmacro %}


{# The words by which each model picks the studies that have rows for it. #}
{% macro _stages(study) %}
    {% set ablation = study.ablation or {} %}
    {% set scored = ablation.get('results') or ablation.get('evaluate') %}
    {% set stages = {
        'checks': study.checks,
        'rollups': study.rollup,
        'ablation': ablation,
        'drawn_holdout': (ablation.get('holdout') or {}).get('share'),
        'hook': scored and not ablation.results and assay._runs_hooks(),
        'scores': scored,
        'row_scores': scored and ablation.holdout,
        'shapley': scored and ablation.shapley,
        'thresholds': scored and ablation.tolerance,
    } %}
    {% do return(stages.items() | selectattr(1) | map('first') | list) %}
{% endmacro %}


{% macro _studies_at(stage, with_lookups=false) %}
    {% set studies = [] %}
    {% for name in assay._study_settings() %}
        {% set study = assay._project_study(name) %}
        {% if stage in assay._stages(study) %}
            {% do studies.append(assay._project_study(name, true) if with_lookups else study) %}
        {% endif %}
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
