{% macro _check_kinds__comparison() %}
    {% set ordering, equality = {'compares': 'order'}, {'compares': 'equality'} %}
    {% do return({'gt': ordering, 'ge': ordering, 'lt': ordering, 'le': ordering, 'eq': equality, 'ne': equality}) %}
{% endmacro %}


{% macro _check_read__comparison(item, kind, place) %}
    {% do return({kind: assay._check_operand(item[kind], place, kind)}) %}
{% endmacro %}


{% macro _check_words__comparison(check) %}
    {% do return([check.column, assay._comparison_sign(check.kind).replace('<>', '!='), assay._check_value_text(check[check.kind])] | join(' ')) %}
{% endmacro %}


{% macro _check_result__comparison(check, context) %}
    {% do return(assay._compared_with([(assay._comparison_sign(check.kind), check[check.kind])], check, context)) %}
{% endmacro %}


{% macro _comparison_sign(kind) %}
    {% do return({'gt': '>', 'ge': '>=', 'lt': '<', 'le': '<=', 'eq': '=', 'ne': '<>'}[kind]) %}
{% endmacro %}
