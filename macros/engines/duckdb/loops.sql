{% macro duckdb___let(name, value, body) -%}
    list_transform([{{ value }}], lambda {{ name }}: {{ body }})[1]
{%- endmacro %}


{% macro duckdb___series(name, last, term) -%}
    list_aggregate(list_transform(generate_series(1, {{ last }}), lambda {{ name }}: {{ term }}), 'sum')
{%- endmacro %}


{% macro duckdb___iterate(name, start, step, times) -%}
    list_reduce(range({{ times }}), lambda {{ name }}, assay_turn: {{ step }}, {{ start }})
{%- endmacro %}
