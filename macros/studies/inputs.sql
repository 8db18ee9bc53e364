{# The relation that a study names: a model's name, {model, package, version} or {source: [source, table]}. #}
{% macro _relation(named, place, argument) %}
    {% set named = {'model': named} if named is string else named %}
    {% if named is not mapping or (named.get('model') is none) == (named.get('source') is none) %}
        {% do assay._refuse(place, 'in dbt, name ' ~ argument ~ ' by either `model: NAME` or `source: [SOURCE, TABLE]`.') %}
    {% elif named.get('source') is not none %}
        {% set names = assay._list(named.source, place, 'source', 2, 2) %}
        {% do return(source(assay._name(names[0], place, 'source'), assay._name(names[1], place, 'source'))) %}
    {% endif %}
    {# Without a package, a ref from here to the user's model is a warning. #}
    {% set package = assay._name(named.get('package') or project_name, place, 'package') %}
    {% do return(ref(package, assay._name(named.model, place, 'model'), version=named.get('version'))) %}
{% endmacro %}


{# The study's own table. #}
{% macro _study_table(study) %}
    {% do return(assay._relation(study, study.place, 'the table')) %}
{% endmacro %}


{# The name of a CTE that holds one of a study's inputs or steps, or none where the study has no such thing. The CTE, and those
   that it reads, are added to `ctes`. Reading a table also gives the study the types of its columns.
   The step plan_id is stored as a column of assay_plan, and `current_plan_id` computes it from the data. #}
{% macro _study_input(ctes, study, name) %}
    {% set cte, step = 'study_' ~ name, study.graph.get(name) %}
    {% if cte in ctes %}
        {% do return(cte) %}
    {% elif step and not step.needed %}
        {% do return(none) %}
    {% elif name in ['table', 'holdout_table'] %}
        {% set relation = assay._study_table(study) if name == 'table' else assay._relation(study.ablation.holdout, study.place, 'the holdout') %}
        {% do study.update({'column_types' if name == 'table' else 'holdout_types': assay._table_types(relation, study)}) %}
        {% set sql = 'select * from ' ~ assay._source(relation, study.place) %}
    {% elif name == 'results' %}
        {% set sql = assay._study_results(study) %}
    {% elif name == 'current_plan_id' %}
        {% set sql = assay._step_select(ctes, study, 'plan_id') %}
    {% elif name == 'plan_id' %}
        {% set sql = 'select distinct study, plan_id from ' ~ ref('assay', 'assay_plan') ~ ' where study = ' ~ assay._literal(study.name) %}
    {% elif step.stored %}
        {% set sql = 'select *' ~ (', row_key as assay_row' if name == 'removals' else '')
            ~ ' from ' ~ ref('assay', 'assay_' ~ name) ~ ' where study = ' ~ assay._literal(study.name) %}
    {% else %}
        {% set sql = assay._step_select(ctes, study, name) %}
    {% endif %}
    {% do ctes.update({cte: sql}) %}
    {% do return(cte) %}
{% endmacro %}


{# The select of a step of the study's graph. What it reads is added to `ctes`. While dbt parses, only the parents matter. #}
{% macro _step_select(ctes, study, name) %}
    {% set step, arguments = study.graph[name], [] %}
    {% for read in step.reads %}
        {% do arguments.append(assay._study_input(ctes, study, read)) %}
    {% endfor %}
    {% if step.runs_checks %}
        {% set is_part = name != 'failures' and (study.ablation or {}).get('holdout_kind') in ['share', 'latest'] %}
        {% do assay._look_up_tables(study, assay._study_input(ctes, study, 'rows') if is_part else none) %}
    {% endif %}
    {% do return(assay[step.macro](*(arguments + [study])) if execute else '') %}
{% endmacro %}


{# The caller's select, over the inputs in `reads`. The caller receives their names. A study with a fault has no rows. #}
{% macro _reading(study, reads) %}
{%- set ctes, names = {}, [] -%}
{%- for name in reads %}{% do names.append(assay._study_input(ctes, study, name)) %}{% endfor -%}
{%- do assay._mark_faults([study], 'versions') -%}
{{ assay._after_ctes(ctes, caller(*names), has_rows=not study.fault) if execute }}
{%- endmacro %}


{% macro _after_ctes(ctes, select, has_rows=true) %}
{%- for name, sql in ctes.items() %}
{{ 'with ' if loop.first }}{{ name }} as {{ assay._not_materialized() }} (
{{ sql | trim }}
){{ ',' if not loop.last }}
{%- endfor %}
select * from (
{{ select | trim }}
) as study_step{{ ' where false' if not has_rows }}
{%- endmacro %}
