{# Loops and local names inside one expression. They keep a numerical method's SQL as short as its
   formula, where a chain of CTEs would be copied into itself by the planner. All work on doubles. #}

{# `body`, in which `name` stands for `value`, computed once. #}
{% macro _let(name, value, body) %}
    {% do return(adapter.dispatch('_let', 'assay')(name, value, body)) %}
{% endmacro %}

{% macro default___let(name, value, body) -%}
    list_transform([{{ value }}], lambda {{ name }}: {{ body }})[1]
{%- endmacro %}

{% macro postgres___let(name, value, body) -%}
    (select {{ body }} from (select {{ value }} as {{ name }} offset 0) as assay_let)
{%- endmacro %}

{% macro spark___let(name, value, body) -%}
    transform(array({{ value }}), {{ name }} -> {{ body }})[0]
{%- endmacro %}


{# The sum of `term` as `name` runs from 1 to the integer `last`. #}
{% macro _series(name, last, term) %}
    {% do return(adapter.dispatch('_series', 'assay')(name, last, term)) %}
{% endmacro %}

{% macro default___series(name, last, term) -%}
    list_aggregate(list_transform(generate_series(1, {{ last }}), lambda {{ name }}: {{ term }}), 'sum')
{%- endmacro %}

{# The planner takes a series for 1,000 rows and an array for 10. At the first figure it would
   spend longer compiling the query than running it. #}
{% macro postgres___series(name, last, term) -%}
    (select sum({{ term }}) from unnest(array_positions(array_fill(0, array[{{ last }}]), 0)) as {{ name }})
{%- endmacro %}

{% macro spark___series(name, last, term) -%}
    aggregate(sequence(1, {{ last }}), 0e0, (assay_sum, {{ name }}) -> assay_sum + {{ term }})
{%- endmacro %}


{# The value of `name` after it begins as `start` and is replaced by `step` so many `times`. #}
{% macro _iterate(name, start, step, times) %}
    {% do return(adapter.dispatch('_iterate', 'assay')(name, start, step, times)) %}
{% endmacro %}

{% macro default___iterate(name, start, step, times) -%}
    list_reduce(range({{ times }}), lambda {{ name }}, assay_turn: {{ step }}, {{ start }})
{%- endmacro %}

{% macro postgres___iterate(name, start, step, times) -%}
    (with recursive assay_turns (assay_turn, {{ name }}) as (
        select 0, {{ start }} union all select assay_turn + 1, {{ step }} from assay_turns where assay_turn < {{ times }}
    ) select {{ name }} from assay_turns where assay_turn = {{ times }})
{%- endmacro %}

{% macro spark___iterate(name, start, step, times) -%}
    aggregate(sequence(1, {{ times }}), {{ start }}, ({{ name }}, assay_turn) -> {{ step }})
{%- endmacro %}
