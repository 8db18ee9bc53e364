{# Loops and local names inside one expression. They keep a numerical method's SQL as short as its
   formula, where a chain of CTEs would be copied into itself by the planner. All work on doubles. #}

{# `body`, in which `name` stands for `value`, computed once. #}
{% macro _let(name, value, body) %}
    {% do return(adapter.dispatch('_let', 'assay')(name, value, body)) %}
{% endmacro %}

{% macro default___let(name, value, body) %}{% do return(assay._not_implemented('_let')) %}{% endmacro %}


{# The sum of `term` as `name` runs from 1 to the integer `last`. #}
{% macro _series(name, last, term) %}
    {% do return(adapter.dispatch('_series', 'assay')(name, last, term)) %}
{% endmacro %}

{% macro default___series(name, last, term) %}{% do return(assay._not_implemented('_series')) %}{% endmacro %}


{# The value of `name` after it begins as `start` and is replaced by `step` so many `times`. #}
{% macro _iterate(name, start, step, times) %}
    {% do return(adapter.dispatch('_iterate', 'assay')(name, start, step, times)) %}
{% endmacro %}

{% macro default___iterate(name, start, step, times) %}{% do return(assay._not_implemented('_iterate')) %}{% endmacro %}
