{# In a select list: repeats the row once for each of `items`, SQL expressions of one type. #}
{% macro _each_of(items) %}
    {% do return(adapter.dispatch('_each_of', 'assay')(items | join(', '))) %}
{% endmacro %}

{% macro default___each_of(items) %}{% do return('unnest(array[' ~ items ~ '])') %}{% endmacro %}


{# An aggregate that holds some columns of a group's rows, and a select list's item that gives those
   rows back. Only DuckDB needs them. #}
{% macro _gathered(columns) %}{% do return('list(struct_pack(' ~ columns | join(', ') ~ '))') %}{% endmacro %}
{% macro _scattered(gathered) %}{% do return('unnest(' ~ gathered ~ ', max_depth := 2)') %}{% endmacro %}


{# Every value of the row that `alias` names, as one text in the engine's own spelling. #}
{% macro _row_text(alias) %}
    {% do return(adapter.dispatch('_row_text', 'assay')(alias)) %}
{% endmacro %}

{% macro default___row_text(alias) %}{% do return(assay._text(alias)) %}{% endmacro %}
