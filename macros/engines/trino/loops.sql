{% macro trino___let(name, value, body) -%}
    transform(array[{{ value }}], {{ name }} -> {{ body }})[1]
{%- endmacro %}


{% macro trino___series(name, last, term) -%}
    reduce(sequence(1, {{ last }}), 0e0, (assay_sum, {{ name }}) -> assay_sum + {{ term }}, assay_sum -> assay_sum)
{%- endmacro %}


{% macro trino___iterate(name, start, step, times) -%}
    reduce(sequence(1, {{ times }}), {{ start }}, ({{ name }}, assay_turn) -> {{ step }}, {{ name }} -> {{ name }})
{%- endmacro %}
