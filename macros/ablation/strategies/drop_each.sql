{# For each check, a variant without the rows that fail it. #}
{% macro _strategy_drop_each(given, study, place) %}
    {% set variants = [] %}
    {% for check in assay._chosen_checks(assay._given_arguments(given, ['names'], place).get('names'), study, place) %}
        {% do variants.append(assay._failing_variant([check], study)) %}
    {% endfor %}
    {% do return({'variants': variants}) %}
{% endmacro %}
