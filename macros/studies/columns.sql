{# The types of the columns of a study's table. None are known while dbt parses, before the table is built, or for an ephemeral model. #}
{% macro _table_types(relation, study) %}
    {% set changes_values = study.ablation and (study.ablation.injects or study.ablation.repairs) %}
    {% if relation.is_cte and changes_values %}
        {% do assay._refuse(study.place, 'a table that is repaired, or into which faults are injected, cannot be an ephemeral model, '
            ~ 'whose columns dbt cannot list. Make it a view.') %}
    {% endif %}
    {% set types = assay._stored_types(relation) if execute and not relation.is_cte else none %}
    {% if changes_values and not types %}
        {% do assay._refuse_to_build(study, 'the table ' ~ relation ~ ' was not found. Build it first.') %}
    {% endif %}
    {% do return(types or none) %}
{% endmacro %}


{# The columns that rows for training or scoring carry, or none where they must be fetched by _own_columns. #}
{% macro _carried_columns(study) %}
    {% do return(assay._study_columns(study) if study.column_types or study.ablation.injects or study.ablation.repairs else none) %}
{% endmacro %}


{# The rows of `sql` with the table's own `columns`, then `extra`. Not every engine can select all
   columns but assay_row, so where they cannot be listed they are fetched from the table again. #}
{% macro _own_columns(sql, table, study, columns=none, extra=[]) -%}
{%- if columns -%}
select {{ assay._quoted_names(columns + extra) | join(', ') }}
from ({{ sql }}) as study_listed
{%- else -%}
select study_own.*{% for name in extra %}, study_listed.{{ name }}{% endfor %}
from {{ table }} as study_own
join ({{ sql }}) as study_listed on study_listed.assay_row = {{ assay._key_text(study.key, 'study_own') }}
{%- endif %}
{%- endmacro %}
