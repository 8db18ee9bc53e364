{% macro spark___materialized() %}{% do return('') %}{% endmacro %}


{% macro spark___not_materialized() %}{% do return('') %}{% endmacro %}
