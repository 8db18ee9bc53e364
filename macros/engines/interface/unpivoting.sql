{# A select that reads `source` once, and gives a row for each of `items`, SQL expressions of one type:
   its position from 1 in `assay_column`, and its value in `assay_value`. #}
{% macro _unpivoted(source, items) %}
    {% do return(adapter.dispatch('_unpivoted', 'assay')(source, items | join(',\n            '), items | length)) %}
{% endmacro %}

{% macro default___unpivoted(source, items, count) -%}
    select assay_column, assay_value
    from {{ source }}
    cross join unnest(array[
            {{ items }}
        ]) with ordinality as assay_items (assay_value, assay_column)
{%- endmacro %}
