{# Ends a select whose columns a later step uses many times. PostgreSQL would compute them anew at
   each use; the other engines see that they are repeated. #}
{% macro _computed_once() %}
    {% do return(adapter.dispatch('_computed_once', 'assay')()) %}
{% endmacro %}

{% macro default___computed_once() %}{% do return('') %}{% endmacro %}


{# A filter that a join after it would apply anyway. Knowing nothing of a CTE's values, PostgreSQL may
   sort every row for that join; this leaves it the few that can match. #}
{% macro _before_join(value, matches) %}
    {% do return(adapter.dispatch('_before_join', 'assay')(value, matches)) %}
{% endmacro %}

{% macro default___before_join(value, matches) %}{% do return('') %}{% endmacro %}


{# A select that is one step of a long chain. Spark gives up after 100 passes of resolving names, and
   spends several on each nested select; a lateral subquery has passes of its own. #}
{% macro _resolved_apart(select) %}
    {% do return(adapter.dispatch('_resolved_apart', 'assay')(select)) %}
{% endmacro %}

{% macro default___resolved_apart(select) %}{% do return(select) %}{% endmacro %}
