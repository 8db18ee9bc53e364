{# The names of a stored table's columns, in order. The list is empty if there is no such table. #}
{% macro _column_names(relation) %}
    {% do return(adapter.dispatch('_column_names', 'assay')(relation)) %}
{% endmacro %}

{# Under --empty and --sample a relation renders as a subquery, which Spark cannot describe. #}
{% macro default___column_names(relation) %}
    {% set table = relation.replace(limit=none, event_time_filter=none) %}
    {% do return(adapter.get_columns_in_relation(table) | map(attribute='name') | list) %}
{% endmacro %}


{# Whether dbt will run the SQL, and so whether its inputs must exist. #}
{% macro _is_building() %}
    {% do return(execute and flags.WHICH not in ['compile', 'generate']) %}
{% endmacro %}
