{# `strata`, a list of {name, values}, as a mapping from each name to its values as text. The values
   are none where only the name is declared. #}
{% macro _declared_strata(strata, macro) %}
    {% set declared = {} %}
    {% for stratum in assay._list([] if strata is none else strata, macro, 'strata') %}
        {% do assay._known_keys(stratum, ['name', 'values'], macro, 'each item of strata', required=['name']) %}
        {% set name = assay._name(stratum['name'], macro, 'the name in strata') %}
        {% if name in declared %}
            {% do assay._refuse(macro, 'strata names ' ~ assay._shown(name) ~ ' twice. Keep one.') %}
        {% endif %}
        {% set argument = 'the values of the stratum ' ~ assay._shown(name) %}
        {% set texts = {} %}
        {% if stratum.get('values') is not none %}
            {% for value in assay._list(stratum.get('values'), macro, argument, least=1, most=10000) %}
                {% if not (value is string or value is number or value.year is defined) or value != value %}
                    {% do assay._refuse(macro, argument ~ ' must be text, numbers, booleans or dates, not '
                        ~ assay._shown(value) ~ '. A missing value needs no declaring.') %}
                {% endif %}
                {% do texts.update({assay._value_text(value): true}) %}
            {% endfor %}
        {% endif %}
        {% do declared.update({name: texts | list or none}) %}
    {% endfor %}
    {% do return(declared) %}
{% endmacro %}


{# An argument's value as _as_text writes it in a table. #}
{% macro _value_text(value) %}
    {% do return((value | lower if value is boolean else value | int if value is float and value % 1 == 0 else value) | string) %}
{% endmacro %}


{# A condition that holds for a missing or declared value, from its _as_text, and stops the query at any other. #}
{% macro _is_declared(text, name, values) -%}
    {%- set literals = [] -%}
    {%- for value in values %}{% do literals.append(assay._literal(value)) %}{% endfor -%}
    case when {{ text }} not in ({{ literals | join(', ') }}) then {{ assay._fail(['the value \'', text,
        '\' of ' ~ assay._shown(name) ~ ' is not declared in strata. Add it there, or mend the data. Declared: '
        ~ values | join(', ') | truncate(200) ~ '.']) }} else 1 end = 1
{%- endmacro %}


{# Every combination of the declared values of `names` becomes a cell, however small the table. #}
{% macro _limit_declared_cells(names, declared) %}
    {% set cells = namespace(count=1) %}
    {% for name in names %}{% set cells.count = cells.count * declared[name] | length %}{% endfor %}
    {% if cells.count > 1000000 %}
        {% do assay._refuse('', 'the declared values of ' ~ names | join(', ') ~ ' make ' ~ '{:,}'.format(cells.count)
            ~ ' cells, and the limit is 1,000,000. Declare values for fewer keys.') %}
    {% endif %}
{% endmacro %}
