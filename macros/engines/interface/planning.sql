{# Written after a CTE's `as`: compute it once, rather than copy its expressions into every use. #}
{% macro _materialized() %}
    {% do return(adapter.dispatch('_materialized', 'assay')()) %}
{% endmacro %}

{% macro default___materialized() %}{% do return('materialized') %}{% endmacro %}


{# Written after a CTE's `as`: read it afresh at every use, rather than hold all its rows. #}
{% macro _not_materialized() %}
    {% do return(adapter.dispatch('_not_materialized', 'assay')()) %}
{% endmacro %}

{% macro default___not_materialized() %}{% do return('not materialized') %}{% endmacro %}
