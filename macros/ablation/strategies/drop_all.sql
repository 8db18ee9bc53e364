{# The variant `all`, without the rows that fail any check. #}
{% macro _strategy_drop_all(given, study, place) %}
    {% do assay._given_arguments(given, [], place) %}
    {% do return({'variants': [assay._failing_variant(assay._chosen_checks(none, study, place), study, whole=true)]}) %}
{% endmacro %}
