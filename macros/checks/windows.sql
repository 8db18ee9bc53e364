{# The results of the checks that compare a row with other rows. Rows outside `scope`, a check's
   `where`, fall in partitions of their own, so that they never make another row fail. #}

{% macro _unique_result(check, scope, key) %}
    {% set window = 'partition by ' ~ (assay._quoted_names(check.unique) + ([scope] if scope else [])) | join(', ') %}
    {% if check.keep == 'none' %}
        {% do return(assay._unless_missing(check.unique, 'count(*) over (' ~ window ~ ') = 1')) %}
    {% endif %}
    {% set order = assay._row_order(check.order_by, key, check.unique, descending=check.keep == 'last') %}
    {% do return(assay._unless_missing(check.unique, 'row_number() over (' ~ window ~ ' order by ' ~ order ~ ') = 1')) %}
{% endmacro %}


{# Each value against the one before it, passing over rows that lack a value or a place in the order. #}
{% macro _sequence_result(check, scope, key, place) %}
    {% if not check.order_by and not key %}
        {% do assay._refuse(place, "a table's rows have no order. Give this check `order_by`, or pass a key.") %}
    {% endif %}
    {% set needed = [check.column] + (check.order_by or key) %}
    {% set partition = [] %}
    {% for column in check.within %}
        {% do partition.append(assay._unless_missing([column], assay._identifier(column))) %}
    {% endfor %}
    {% do partition.extend([assay._any_missing(needed)] + ([scope] if scope else [])) %}
    {% set column = assay._identifier(check.column) %}
    {% set previous = 'lag(' ~ column ~ ') over (partition by ' ~ partition | join(', ')
        ~ ' order by ' ~ assay._row_order(check.order_by, key, check.within) ~ ')' %}
    {% set operator = ('>' if check.kind == 'increasing' else '<') ~ ('' if check.strictly else '=') %}
    {% do return(assay._unless_missing(needed, 'coalesce(' ~ assay._compare(column, operator, previous) ~ ', true)')) %}
{% endmacro %}


{# A total order of the rows that agree on the columns `shared`. Where the key cannot tell them
   apart, their whole content does, so that no result depends on how the table was read. #}
{% macro _row_order(order_by, key, shared, descending=false) %}
    {% set settled = shared | map('lower') | list %}
    {% set terms = [] %}
    {% for column in (order_by + key) | unique if column | lower not in settled %}
        {% do terms.append(assay._sort_term(assay._identifier(column), descending)) %}
    {% endfor %}
    {% if not key | map('lower') | reject('in', settled) | list %}
        {% do terms.append(assay._row_as_json('assay_checked') ~ (' desc' if descending else '')) %}
    {% endif %}
    {% do return(terms | join(', ')) %}
{% endmacro %}
