{% macro postgres___let(name, value, body) -%}
    (select {{ body }} from (select {{ value }} as {{ name }} offset 0) as assay_let)
{%- endmacro %}


{# The planner takes a series for 1,000 rows and an array for 10. At the first figure it would
   spend longer compiling the query than running it. #}
{% macro postgres___series(name, last, term) -%}
    (select sum({{ term }}) from unnest(array_positions(array_fill(0, array[{{ last }}]), 0)) as {{ name }})
{%- endmacro %}


{% macro postgres___iterate(name, start, step, times) -%}
    (with recursive assay_turns (assay_turn, {{ name }}) as (
        select 0, {{ start }} union all select assay_turn + 1, {{ step }} from assay_turns where assay_turn < {{ times }}
    ) select {{ name }} from assay_turns where assay_turn = {{ times }})
{%- endmacro %}
