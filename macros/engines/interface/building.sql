{# A statement to run after each of the package's models, or ''. #}
{% macro _after_building(relation) %}
    {% do return(adapter.dispatch('_after_building', 'assay')(relation)) %}
{% endmacro %}

{% macro default___after_building(relation) %}{% do return('') %}{% endmacro %}
