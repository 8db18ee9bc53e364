{# A join that repeats each row once for each of `items`, SQL expressions of one type, in the column `name`. #}
{% macro _for_each(items, name) %}
    {% do return('cross join ' ~ adapter.dispatch('_rows_of', 'assay')(items | join(', ')) ~ ' as assay_each_' ~ name ~ ' (' ~ name ~ ')') %}
{% endmacro %}

{% macro default___rows_of(items) %}{% do return('unnest(array[' ~ items ~ '])') %}{% endmacro %}
