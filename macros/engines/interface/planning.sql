{# Written after a CTE's `as`: compute it once, rather than copy its expressions into every use. #}
{% macro _materialized() %}
    {% do return(adapter.dispatch('_materialization', 'assay')('materialized')) %}
{% endmacro %}


{# Written after a CTE's `as`: read it afresh at every use, rather than hold all its rows. #}
{% macro _not_materialized() %}
    {% do return(adapter.dispatch('_materialization', 'assay')('not materialized')) %}
{% endmacro %}

{% macro default___materialization(hint) %}{% do return('') %}{% endmacro %}
