{# `column` only says what a repair would change. #}
{% macro _check_kinds__expr() %}
    {% do return({'expr': {'column': 'optional'}}) %}
{% endmacro %}


{% macro _check_read__expr(item, kind, place) %}
    {% do assay._expression(item.expr, place, kind) %}
    {% do return({'expr': item.expr}) %}
{% endmacro %}


{% macro _check_words__expr(check) %}
    {% do return(check.expr.split() | join(' ')) %}
{% endmacro %}


{% macro _check_result__expr(check, context) %}
    {% set replaced = {} %}
    {% for name in check.read_as %}
        {% do replaced.update({name.lower(): assay._checked_column(name, check, context).sql}) %}
    {% endfor %}
    {% do return(assay._condition(check.expr, context.place, 'expr', context.types, context.partition, replaced)) %}
{% endmacro %}
