{# The names of a table's columns. None are known while dbt parses, or before the table is built. #}
{% macro _stored_columns(relation, study, role) %}
    {% if relation.is_cte %}
        {% do assay._refuse(study.place, role ~ ' cannot be an ephemeral model, whose columns dbt cannot list. Make it a view.') %}
    {% endif %}
    {% do return(assay._stored_types(relation) | list if execute else []) %}
{% endmacro %}


{# The columns of a study's table, or none where they cannot be listed and no injection needs them. #}
{% macro _table_columns(study) %}
    {% set table = assay._study_table(study) %}
    {% if table.is_cte and not study.ablation.injects %}
        {% do return(none) %}
    {% endif %}
    {% set columns = assay._stored_columns(table, study, 'a table into which faults are injected') %}
    {% if columns or not study.ablation.injects %}
        {% do return(columns or none) %}
    {% endif %}
    {% do assay._refuse_to_build(study, 'the table ' ~ table ~ ' was not found. Build it first.') %}
    {% set corrupted = study.ablation.variants | selectattr('injection') | map(attribute='injection.column') | select | list %}
    {% do return(study.key + corrupted) %}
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
