{# A variant without each value of a column. With no `values`, one entry stands for every group: its version is the start of their names. #}
{% macro _strategy_drop_groups(given, study, place) %}
    {% set given = assay._given_arguments(given, ['column', 'values'], place) %}
    {% set column = assay._name(given.get('column'), place, 'column') %}
    {% set text = assay._as_text(assay._identifier(column)) %}
    {% set description = 'without the rows where ' %}
    {% if given.get('values') is none %}
        {% set grouping = assay._literal(column ~ '=') ~ ' || ' ~ assay._stratum_value(text) %}
        {% do return({'variants': [assay._variant(column ~ '=', description, {'grouping': grouping})]}) %}
    {% endif %}
    {% set variants = [] %}
    {% for value in assay._list(given['values'], place, 'values', least=1) %}
        {% set missing = value is none or value != value %}
        {% set version = column ~ '=' ~ ('(unset)' if missing else '"(unset)"' if value == '(unset)' else assay._setting_text(value)) %}
        {% do variants.append(assay._variant(version, description ~ version,
            {'condition': '(' ~ text ~ ')' ~ (' is null' if missing else ' = ' ~ assay._as_text(assay._literal(value)))})) %}
    {% endfor %}
    {% do return({'variants': variants}) %}
{% endmacro %}
