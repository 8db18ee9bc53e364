{# Here least() and greatest() are NULL if any argument is. #}
{% macro trino___extreme(function, items) -%}
    array_{{ 'min' if function == 'least' else 'max' }}(filter(array[{{ items | join(', ') }}], assay_item -> assay_item is not null))
{%- endmacro %}
