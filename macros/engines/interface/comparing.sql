{# Comparisons and orders that are the same on every engine, for values of any type. #}

{# A value that groups, joins and sorts by its bytes if it is text, whatever its collation or padding. Where the type is
   not known and the engine could not do so, the query fails. #}
{% macro _by_bytes(sql, column_type=none) %}
    {% set kind = assay._known_kind(column_type) %}
    {% if kind not in [none, 'text'] %}
        {% do return(sql) %}
    {% endif %}
    {% do return(adapter.dispatch('_by_bytes', 'assay')(sql, (column_type.type | default('text') | lower) if kind else none)) %}
{% endmacro %}

{% macro default___by_bytes(sql, type) %}{% do return(sql) %}{% endmacro %}

{% macro _collation_fault() %}assay: a text ignores case or accents. Pass its table by name, or give it a binary collation.{% endmacro %}


{# What to group or partition by: _by_bytes, and NaN as NULL. #}
{% macro _exact_value(sql, column_type=none) %}
    {% do return(assay._unless_nan(sql, assay._by_bytes(sql, column_type), column_type)) %}
{% endmacro %}


{# `left operator right`, with text compared by its bytes. `column_type` is that of `left`. #}
{% macro _compare(left, operator, right, column_type=none) %}
    {% do return(assay._by_bytes(left, column_type) ~ ' ' ~ operator ~ ' ' ~ right) %}
{% endmacro %}


{# What follows `order by`: text by its bytes, and missing values last in either direction. #}
{% macro _sort_term(sql, descending, column_type=none) %}
    {% do return(assay._exact_value(sql, column_type) ~ (' desc' if descending else ' asc') ~ ' nulls last') %}
{% endmacro %}


{# The least or the greatest of some SQL expressions, skipping NULL. #}
{% macro _least(items) %}{% do return(adapter.dispatch('_extreme', 'assay')('least', items)) %}{% endmacro %}
{% macro _greatest(items) %}{% do return(adapter.dispatch('_extreme', 'assay')('greatest', items)) %}{% endmacro %}

{% macro default___extreme(function, items) %}{% do return(function ~ '(' ~ items | join(', ') ~ ')') %}{% endmacro %}
