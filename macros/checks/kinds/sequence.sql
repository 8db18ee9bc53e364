{% macro _check_kinds__sequence() %}
    {% set declared = {'options': ['order_by', 'within', 'strictly'], 'column_lists': ['order_by', 'within'], 'compares': 'order', 'across_rows': true} %}
    {% do return({'increasing': declared, 'decreasing': declared}) %}
{% endmacro %}


{% macro _check_read__sequence(item, kind, place) %}
    {% do return({
        kind: assay._check_switch(item, kind, place),
        'strictly': assay._boolean(item.get('strictly', true), place, 'strictly'),
        'order_by': assay._columns(item.get('order_by'), place, 'order_by'),
        'within': assay._columns(item.get('within'), place, 'within'),
    }) %}
{% endmacro %}


{% macro _check_words__sequence(check) %}
    {% do return(check.column ~ ' ' ~ check.kind ~ ('' if check.strictly else ' or level')
        ~ (' by ' ~ check.order_by | join(', ') if check.order_by else '') ~ (' within ' ~ check.within | join(', ') if check.within else '')) %}
{% endmacro %}


{# Each value against the one before it. Rows that lack a value or a place in the order are passed over, in a partition of their own. #}
{% macro _check_result__sequence(check, context) %}
    {% if not check.order_by and not context.key %}
        {% do assay._refuse(context.place, "a table's rows have no order. Give this check `order_by`, or pass a key.") %}
    {% endif %}
    {% set needed = assay._checked_columns([check.column] + (check.order_by or context.key), check, context) %}
    {% set partition = context.partition + assay._partition_terms(assay._checked_columns(check.within, check, context)) + [assay._any_missing(needed)] %}
    {% set previous = 'lag(' ~ needed[0].sql ~ ') over (\n            partition by ' ~ partition | join(',\n                ')
        ~ '\n            order by ' ~ assay._row_order(check, context, check.within) ~ ')' %}
    {% set operator = ('>' if check.kind == 'increasing' else '<') ~ ('' if check.strictly else '=') %}
    {% do return(assay._unless_any_missing(needed, 'coalesce(' ~ assay._compare(needed[0].sql, operator, previous, needed[0].type) ~ ', true)')) %}
{% endmacro %}
