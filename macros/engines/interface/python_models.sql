{# Whether dbt runs a Python model in its own process, where the user's hook can be imported. No other adapter inherits that. #}
{% macro _runs_hooks() %}
    {% do return(adapter.type() == 'duckdb') %}
{% endmacro %}
