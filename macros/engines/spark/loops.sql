{% macro spark___let(name, value, body) -%}
    transform(array({{ value }}), {{ name }} -> {{ body }})[0]
{%- endmacro %}


{% macro spark___series(name, last, term) -%}
    aggregate(sequence(1, {{ last }}), 0e0, (assay_sum, {{ name }}) -> assay_sum + {{ term }})
{%- endmacro %}


{% macro spark___iterate(name, start, step, times) -%}
    aggregate(sequence(1, {{ times }}), {{ start }}, ({{ name }}, assay_turn) -> {{ step }})
{%- endmacro %}
