{# What Python needs of a study to call its hook: a select for each of its tables, and for each step that says which rows to train on. #}
{% macro _hook_selects(study) %}
    {% set selects = {} %}
    {% for name in ['rows', 'holdout_rows'] + assay._chosen_row_steps() %}
        {% set ctes = {} %}
        {% set cte = assay._study_input(ctes, study, name) %}
        {% do selects.update({name: assay._after_ctes(ctes, 'select * from ' ~ cte)}) if cte %}
    {% endfor %}
    {% do return(selects) %}
{% endmacro %}


{# A study's row of assay_studies: its settings, its table's columns, and for one that `assay train` can run, where its rows and its results are. #}
{% macro _study_description(study) %}
    {% set ablation, training = study.ablation or {}, none %}
    {% do assay._study_input({}, study, 'table') %}
    {% if ablation.get('evaluate') and ablation.results is mapping and ablation.results.get('source') %}
        {% set ctes, results = {}, assay._relation(ablation.results, study.place, 'results') %}
        {% set current = assay._step_select(ctes, study, 'plan_id') %}
        {% set training = toyaml({'selects': assay._hook_selects(study), 'current_plan': assay._after_ctes(ctes, current),
            'results': results.include(database=false).render() | string}) %}
    {% endif %}
    {% do return(assay._constant_rows(dict.fromkeys(['settings', 'column_types', 'training'], 'text'),
        [[toyaml(study.settings), toyaml(study.column_types or {}), training]])) %}
{% endmacro %}
