{# Comparisons and orders that are the same on every engine, for values of any type. #}

{# `result`, or NULL where `sql` is NaN. #}
{% macro _unless_nan(sql, result) %}
    {% do return('(case when not ' ~ adapter.dispatch('_is_nan', 'assay')(sql) ~ ' then ' ~ result ~ ' end)') %}
{% endmacro %}


{# `left operator right`, with text compared by its bytes. #}
{% macro _compare(left, operator, right) %}
    {% do return(adapter.dispatch('_compare', 'assay')(left, operator, right)) %}
{% endmacro %}

{% macro default___compare(left, operator, right) -%}
    {{ left }} {{ operator }} {{ right }}
{%- endmacro %}


{% macro _postgres_is_text(sql) -%}
    pg_typeof({{ sql }}) in ('text'::regtype, 'varchar'::regtype, 'bpchar'::regtype)
{%- endmacro %}


{# What follows `order by`: text by its bytes, and missing values last in either direction. #}
{% macro _sort_term(sql, descending) %}
    {% do return(adapter.dispatch('_sort_term', 'assay')(sql, (' desc' if descending else '') ~ ' nulls last')) %}
{% endmacro %}

{% macro default___sort_term(sql, direction) -%}
    {{ assay._unless_nan(sql, sql) }}{{ direction }}
{%- endmacro %}


{# The whole row of a relation as JSON, which is nearly the same text on every engine. #}
{% macro _row_as_json(alias) %}
    {% do return(adapter.dispatch('_row_as_json', 'assay')(alias)) %}
{% endmacro %}

{% macro default___row_as_json(alias) %}to_json({{ alias }})::text{% endmacro %}
