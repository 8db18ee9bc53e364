{# Spark's `timestamp` is an instant, and `timestamp_ltz` is its other name for that. #}
{% macro spark___stored_types(relation) %}
    {% set types = {} %}
    {% for name, type in assay.default___stored_types(relation).items() %}
        {% do types.update({name: modules.re.sub('\\btimestamp\\b(?!:)', 'timestamp_ltz', type)}) %}
    {% endfor %}
    {% do return(types) %}
{% endmacro %}
