{# The relation that a study names: a model's name, {model, package} or {source: [source, table]}. #}
{% macro _relation(named, place, argument) %}
    {% set named = {'model': named} if named is string else named %}
    {% if named is not mapping or (named.get('model') is none) == (named.get('source') is none) %}
        {% do assay._refuse(place, 'in dbt, name ' ~ argument ~ ' by either `model: NAME` or `source: [SOURCE, TABLE]`.') %}
    {% elif named.get('source') is not none %}
        {% set names = assay._list(named.source, place, 'source', 2, 2) %}
        {% do return(source(assay._name(names[0], place, 'source'), assay._name(names[1], place, 'source'))) %}
    {% endif %}
    {# Without a package, a ref from here to the user's model is a warning. #}
    {% do return(ref(assay._name(named.get('package') or project_name, place, 'package'), assay._name(named.model, place, 'model'))) %}
{% endmacro %}


{# The study's own table. #}
{% macro _study_table(study) %}
    {% do return(assay._relation(study, study.place, 'the table')) %}
{% endmacro %}


{# The name of a CTE that holds one of a study's inputs, or none where the study has no such thing.
   The CTE, and those that it reads, are added to `ctes`. `name` is one of the cases below, or the
   name of one of the package's models without `assay_`. #}
{% macro _study_input(ctes, study, name) %}
    {% set holdout = (study.ablation or {}).get('holdout') %}
    {% set cte = 'study_' ~ name %}
    {% if cte in ctes %}
        {% do return(cte) %}
    {% elif name == 'table' %}
        {% set sql = 'select * from ' ~ assay._source(assay._study_table(study), study.place) %}
    {% elif name == 'rows' %}
        {% set sql = assay._keyed(assay._study_input(ctes, study, 'table'), study) %}
    {% elif name in ['training', 'holdout'] and 'drawn_holdout' in assay._stages(study) %}
        {% set sql = assay._part(assay._study_input(ctes, study, 'rows'), assay._study_input(ctes, study, 'held_out'), name) %}
    {% elif name == 'training' %}
        {% do return(assay._study_input(ctes, study, 'rows' if study.ablation else 'table')) %}
    {% elif name == 'holdout' and not holdout %}
        {% do return(none) %}
    {% elif name == 'holdout' %}
        {% set sql = assay._keyed(assay._relation(holdout, study.place, 'the holdout') | string, study) %}
    {% else %}
        {% set sql = 'select *' ~ (', row_key as assay_row' if name == 'removals' else '')
            ~ ' from ' ~ ref('assay', 'assay_' ~ name) ~ ' where study = ' ~ assay._literal(study.name) %}
    {% endif %}
    {% do ctes.update({cte: sql}) %}
    {% do return(cte) %}
{% endmacro %}


{# The caller's select, over the inputs in `reads`. The caller receives their names. #}
{% macro _reading(study, reads) %}
{%- set ctes, names = {}, [] -%}
{%- for name in reads %}{% do names.append(assay._study_input(ctes, study, name)) %}{% endfor -%}
{%- for name, sql in ctes.items() %}
{{ 'with ' if loop.first }}{{ name }} as {{ assay._not_materialized() }} (
{{ sql | trim }}
){{ ',' if not loop.last }}
{%- endfor %}
select * from (
{{ caller(*names) | trim }}
) as study_step
{%- endmacro %}
