{# An aggregate: the values of `sql` in the rows that meet `condition`, as an array in ascending order. #}
{% macro _sorted_array(sql, condition) %}
    {% do return(adapter.dispatch('_sorted_array', 'assay')(sql, condition)) %}
{% endmacro %}

{% macro default___sorted_array(sql, condition) -%}
    array_agg({{ sql }} order by {{ sql }}) filter (where {{ condition }})
{%- endmacro %}


{# SQL for the text of a literal that spells the text `sql`. It is _literal for a value that only the query knows. #}
{% macro _spelled_literal(sql) %}
    {% do return(adapter.dispatch('_spelled_literal', 'assay')(sql)) %}
{% endmacro %}

{% macro default___spelled_literal(sql) -%}
    chr(39) || replace({{ sql }}, chr(39), chr(39) || chr(39)) || chr(39)
{%- endmacro %}
