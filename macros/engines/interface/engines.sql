{# The adapters that have a folder here, and on which every macro is tested. #}
{% macro _tested_engines() %}{% do return(['duckdb', 'postgres', 'spark', 'trino']) %}{% endmacro %}
{% macro _is_tested_engine() %}{% do return(adapter.type() in assay._tested_engines()) %}{% endmacro %}


{# The engine's name, for a message. #}
{% macro _engine_name() %}{% do return(adapter.type()) %}{% endmacro %}


{# Stands in for an expression that has no standard spelling. dbt needs a default for each, or it cannot parse the project. #}
{% macro _not_implemented(name) %}
    {% if execute is not defined or assay._is_building() %}
        {% do assay._refuse('', 'the adapter ' ~ adapter.type() ~ ' is not supported: it lacks the macro ' ~ adapter.type() ~ '__' ~ name
            ~ '. Use one of ' ~ assay._tested_engines() | join(', ') ~ ', or write the macros that docs/engines.md lists.') %}
    {% endif %}
    {% do return('null') %}
{% endmacro %}
