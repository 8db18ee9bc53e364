{# Spark gives up after 100 passes of resolving names. A search for slices takes more, and a model may nest several macros.
   Databricks, which inherits these macros, does not let every user change the limit. #}
{% macro spark___set_up_session() %}
    {% set limit = 'spark.sql.analyzer.maxIterations' %}
    {% if adapter.type() == 'spark' and run_query('set ' ~ limit)[0][1] | int < 1000 %}
        {% do run_query('set ' ~ limit ~ ' = 1000') %}
    {% endif %}
{% endmacro %}
