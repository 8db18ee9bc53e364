{# A table that keeps some of its rows when it is built again. Spark drops a table before it runs the new query, so the rows
   come from a copy. A copy that a failed build left behind is taken up by the next. #}
{% macro _configure_keeping(restore=none) %}
    {% do config(pre_hook='{{ assay._copy_earlier_rows() }}',
        post_hook=([restore] if restore else []) + ['drop table if exists {{ assay._copy_of_this() }}']) %}
{% endmacro %}


{% macro _copy_of_this() %}
    {% do return(this.incorporate(path={'identifier': this.identifier ~ '__kept'}, type='table')) %}
{% endmacro %}


{% macro _copy_earlier_rows() %}
    {% do assay._earlier_rows() %}
    {% if execute and load_cached_relation(this) %}
        {% do run_query('drop table if exists ' ~ assay._copy_of_this()) %}
        {% do run_query('create table ' ~ assay._copy_of_this() ~ ' as select * from ' ~ this) %}
    {% endif %}
    {% do return('') %}
{% endmacro %}


{# The relation from which the model's query reads its earlier rows, or none if it has never been built. #}
{% macro _earlier_rows() %}
    {% if not execute %}
        {% do return(none) %}
    {% elif config.get('materialized') != 'table' and assay._is_building() %}
        {% do assay._refuse(model.name, 'it keeps earlier rows, which only a table can. In dbt_project.yml, move `+materialized` '
            ~ 'from directly under `models:` to under the name of your project.') %}
    {% endif %}
    {% set built, copy = load_cached_relation(this), assay._copy_of_this() %}
    {% do return((copy if flags.WHICH in ['run', 'build', 'retry'] else this) if built else load_cached_relation(copy)) %}
{% endmacro %}


{# A post-hook that puts back the rows of the studies that this run leaves alone. Their table may have lacked some columns. #}
{% macro _restore_other_studies() -%}
{%- set had = assay._stored_types(assay._copy_of_this()) | map('lower') | list if execute else [] -%}
{%- set others = assay._study_settings() | reject('in', assay._studies_to_build()) | list -%}
{%- if had and others -%}
insert into {{ this }}
select {% for name in assay._stored_types(this) %}{{ assay._identifier(name) if name | lower in had else 'null' }}{{ ', ' if not loop.last }}{% endfor %}
from {{ assay._copy_of_this() }}
where study in ({% for name in others %}{{ assay._literal(name) }}{{ ', ' if not loop.last }}{% endfor %})
{%- endif -%}
{%- endmacro %}
