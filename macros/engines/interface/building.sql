{# Hooks around each of the package's models. They are empty but on PostgreSQL. #}

{# Compiling these long expressions takes longer than running them. The setting ends with the model's transaction. #}
{% macro _before_building() %}
    {% do return('set local jit = off' if adapter.type() == 'postgres' else '') %}
{% endmacro %}


{# The next model reads this one at once. Without statistics it would take a study for a few rows, and join by nested loop. #}
{% macro _after_building(relation) %}
    {% do return('analyze ' ~ relation if adapter.type() == 'postgres' else '') %}
{% endmacro %}
