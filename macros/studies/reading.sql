{# The installing project's studies by name, as they were written. #}
{% macro _study_settings() %}
    {% set studies = var('assay_studies', none) or {} %}
    {% if studies is not mapping %}
        {% do assay._refuse('', 'the var assay_studies must map the name of each study to its settings, not ' ~ assay._shown(studies) ~ '.') %}
    {% endif %}
    {% do return(studies) %}
{% endmacro %}


{# The names of the studies that this run builds. dbt finds the parents of all of them while it parses. #}
{% macro _studies_to_build() %}
    {% set only = var('assay_only', none) %}
    {% set names = assay._study_settings() | list if only is none else assay._columns(only, '', 'the var assay_only', least=1) %}
    {% for name in names %}
        {% do assay._one_of(name, assay._study_settings(), '', 'the var assay_only') %}
    {% endfor %}
    {% do return(names if execute else assay._study_settings() | list) %}
{% endmacro %}


{# One study, validated, with its `graph`. Its `settings` have its dbt tests written out as checks. #}
{% macro _project_study(name) %}
    {% set place = 'study ' ~ assay._shown(assay._name(name, 'assay_studies', 'the name of a study')) %}
    {% set own = ['dbt_tests', 'repairs', 'depends_on'] %}
    {% set given = assay._known_keys(assay._study_settings()[name], assay._study_keys() + own, place, 'the study') %}
    {% set settings = dict(given.items() | rejectattr(0, 'in', own) | list) %}
    {% set tested = assay._tested_models(given, place) %}
    {% set tests = assay._dbt_tests(tested, given, place) if tested and execute else [] %}
    {% if tests %}
        {% do settings.update(checks=assay._list(settings.get('checks') or [], place, 'checks') + tests | map(attribute='check') | select | list) %}
    {% endif %}
    {% set study = assay._outline(settings, name, given.get('repairs')) if tested and not execute else assay._study(settings, name) %}
    {% set ablation = study.ablation or {} %}
    {% do study.update(settings=settings, tested=tested, tests=tests, depends_on=assay._further_parents(given, place),
        is_scored=ablation.get('results') or ablation.get('evaluate'),
        fails_apart=assay._study_settings().values() | selectattr('ablation') | list | length > 1) %}
    {% do study.update(graph=assay._study_graph(study), calls_hook=study.is_scored and not ablation.results and assay._runs_hooks()) %}
    {% do return(study) %}
{% endmacro %}


{# While dbt parses, its tests cannot be read, but the models must be enabled and their parents found. So this study has
   every step that the real one could need. #}
{% macro _outline(settings, name, repairs) %}
    {% set given = settings.get('ablation') %}
    {% set study = assay._study(dict(settings, ablation=dict(given, strategies=[]) if given is mapping else given), name) %}
    {% if study.ablation %}
        {% set strategies = toyaml(given.get('strategies', ['drop_each', 'repair_each'])) %}
        {% do study.ablation.update(variants=[assay._variant('any', none, {'decides': 'any'})], injects='inject' in strategies, shapley='shapley' in strategies,
            repairs='repair' in strategies and (repairs or study.checks | selectattr('repair', 'defined') | list)) %}
    {% endif %}
    {% do study.checks.append({'name': 'any', 'kind': 'expr'}) %}
    {% do return(study) %}
{% endmacro %}


{# Finds the other tables that a study's checks read. That makes them parents of the model, so only the steps that run checks do it.
   `whole` is the study's own rows, if the step checks a part of them. #}
{% macro _look_up_tables(study, whole=none) %}
    {% set checks = study.checks + (study.ablation.variants | sum(attribute='checks', start=[]) if study.ablation else []) %}
    {% for check in checks if check.kind == 'in_table' and 'dbt_test' not in check and check.in_table.table.render is not defined %}
        {% do check.in_table.update(table=assay._relation(
            dict(check.in_table, model=check.in_table.get('model') or check.in_table.table), study.place, 'in_table')) %}
    {% endfor %}
    {% do assay._look_up_tested_tables(study, whole) %}
{% endmacro %}


{# The studies that have a step, or all if it is none: of those in `names`, by default those that this run builds. #}
{% macro _studies_with(step, names=none) %}
    {% set studies = [] %}
    {% for name in (assay._studies_to_build() if names is none else names) %}
        {% set study = assay._project_study(name) %}
        {% do studies.append(study) if step is none or study.graph[step].needed %}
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
