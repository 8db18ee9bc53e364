{# A join that repeats each row once for each of `items`, SQL expressions of one type, in the column `name`. #}
{% macro _for_each(items, name) %}
    {% do return('cross join ' ~ adapter.dispatch('_rows_of', 'assay')(items | join(', ')) ~ ' as assay_each_' ~ name ~ ' (' ~ name ~ ')') %}
{% endmacro %}

{% macro default___rows_of(items) %}{% do return('unnest(array[' ~ items ~ '])') %}{% endmacro %}


{# In a select list: repeats the row once for each of `items`, SQL expressions of one type. #}
{% macro _each_of(items) %}
    {% do return(adapter.dispatch('_each_of', 'assay')(items | join(', '))) %}
{% endmacro %}

{% macro default___each_of(items) %}{% do return('unnest(array[' ~ items ~ '])') %}{% endmacro %}
