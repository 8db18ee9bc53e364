{# The parameter and the options of a check's own kind, validated, with their defaults. #}
{% macro _check_parameters(item, kind, place) %}
    {% set value = item[kind] %}
    {% if kind in ['gt', 'ge', 'lt', 'le', 'eq', 'ne'] %}
        {% do return({kind: assay._check_operand(value, place, kind)}) %}

    {% elif kind in ['between', 'outside'] %}
        {% set inclusive = item.get('inclusive', true) %}
        {% set inclusive = assay._list([inclusive] * 2 if inclusive is boolean else inclusive, place, 'inclusive', 2, 2) %}
        {% for side in inclusive %}
            {% do assay._boolean(side, place, 'each item of inclusive') %}
        {% endfor %}
        {% do return({kind: assay._check_bounds(value, place, kind), 'inclusive': inclusive}) %}

    {% elif kind in ['in_set', 'not_in_set'] %}
        {% if value is sequence and value is not string and value | length > 10000 %}
            {% do assay._refuse(place, kind ~ ' takes at most 10000 values. Put them in a table, and use in_table.') %}
        {% endif %}
        {% do return({kind: assay._check_values(assay._list(value, place, kind, 1, 10000), place, kind)}) %}

    {% elif kind == 'in_table' %}
        {% do return({kind: assay._check_lookup(value, place)}) %}

    {% elif kind == 'regex' %}
        {% do assay._regex_tokens(value, place) %}
        {% do return({kind: value, 'full': assay._boolean(item.get('full', false), place, 'full')}) %}

    {% elif kind == 'length' %}
        {% set bounds = assay._list([value] * 2 if value is integer else value, place, kind, 2, 2) %}
        {% set least = assay._whole_number(0 if bounds[0] is none else bounds[0], place, 'the least length') %}
        {% do return({kind: [least, none if bounds[1] is none else assay._whole_number(bounds[1], place, 'the greatest length', least)]}) %}

    {% elif kind in ['complete', 'unique'] %}
        {% if value is boolean %}
            {% do assay._refuse(place, kind ~ ' takes its columns as a list: write `' ~ kind ~ ': [a, b]`.') %}
        {% endif %}
        {% set parameters = {kind: assay._columns(value, place, kind, least=1)} %}
        {% if kind == 'unique' %}
            {# Python's None and YAML's null are a natural way to write `none`. #}
            {% set keep = 'none' if item.get('keep', 'first') is none else item.get('keep', 'first') %}
            {% do parameters.update(keep=assay._one_of(keep, ['first', 'last', 'none'], place, 'keep'),
                order_by=assay._columns(item.get('order_by'), place, 'order_by')) %}
        {% endif %}
        {% do return(parameters) %}

    {% elif kind == 'expr' %}
        {% do assay._expression(value, place, kind) %}
        {% do return({kind: value}) %}

    {% elif value is not true %}
        {% do assay._refuse(place, 'write `' ~ kind ~ ': true`, not ' ~ assay._shown(value) ~ '.') %}

    {% elif kind in ['increasing', 'decreasing'] %}
        {% do return({kind: true, 'strictly': assay._boolean(item.get('strictly', true), place, 'strictly'),
            'order_by': assay._columns(item.get('order_by'), place, 'order_by'),
            'within': assay._columns(item.get('within'), place, 'within')}) %}
    {% endif %}
    {% do return({kind: true}) %}
{% endmacro %}


{# What a column is compared with: a value, or {column: other}. #}
{% macro _check_operand(value, place, kind) %}
    {% if value is mapping %}
        {% do return({'column': assay._name(assay._known_keys(value, ['column'], place, kind, ['column']).column, place, 'the column of ' ~ kind)}) %}
    {% elif kind not in ['eq', 'ne'] and value is string and modules.re.fullmatch('[-+]?[0-9]+([.][0-9]*)?[eE][-+]?[0-9]+', value) %}
        {# dbt's YAML reads 1e6 as text. #}
        {% do return(value | float) %}
    {% endif %}
    {% do return(assay._check_values([value], place, kind)[0]) %}
{% endmacro %}


{% macro _check_bounds(value, place, kind) %}
    {% set bounds = [] %}
    {% for bound in assay._list(value, place, kind, 2, 2) %}
        {% if bound is none %}
            {% do assay._refuse(place, kind ~ ' needs both bounds. For one alone, use ge or le.') %}
        {% endif %}
        {% do bounds.append(assay._check_operand(bound, place, kind)) %}
    {% endfor %}
    {% if not bounds | select('mapping') | list %}
        {% set low, high = assay._check_values(bounds, place, kind) %}
        {# Python cannot compare a date with a timestamp, nor timestamps with and without a zone. #}
        {% set unlike = low.year is defined and (low.hour is defined != high.hour is defined
            or (low.hour is defined and (low.tzinfo is none) != (high.tzinfo is none))) %}
        {% if (low.toordinal() > high.toordinal() if unlike else low > high) %}
            {% do assay._refuse(place, 'the bounds of ' ~ kind ~ ' are reversed. Write [' ~ assay._check_value_text(high)
                ~ ', ' ~ assay._check_value_text(low) ~ '].') %}
        {% endif %}
    {% endif %}
    {% do return(bounds) %}
{% endmacro %}


{# Values of one sort. A mix is nearly always a bare NO, on or 007 that YAML did not read as text. #}
{% macro _check_values(values, place, kind) %}
    {% set sorts = {} %}
    {% for value in values %}
        {% set sort = 'text' if value is string else 'a boolean' if value is boolean else 'a number' if value is number
            else 'a date' if value is not none and value is not mapping and value.toordinal is defined else none %}
        {% if value is none or (sort and value != value) %}
            {% do assay._refuse(place, kind ~ ' cannot compare with a missing value. Use `missing: pass`, not_null or is_null.') %}
        {% elif not sort %}
            {% do assay._refuse(place, 'a value of ' ~ kind ~ ' must be a number, text, a boolean, a date or a timestamp, not '
                ~ assay._shown(value) ~ '.') %}
        {% endif %}
        {% do sorts.setdefault(sort, value) %}
    {% endfor %}
    {% if sorts | length > 1 %}
        {% set one, other = (sorts | list)[:2] %}
        {% do assay._refuse(place, kind ~ ' mixes ' ~ one ~ ' (' ~ assay._check_value_text(sorts[one]) ~ ') with ' ~ other
            ~ ' (' ~ assay._check_value_text(sorts[other]) ~ '). If all are meant as text, put each in quotes.') %}
    {% endif %}
    {% do return(values) %}
{% endmacro %}


{# in_table as {table, column}. A study in dbt may name a model or a source, and then fills in `table`. #}
{% macro _check_lookup(value, place) %}
    {# A dbt relation passes for a mapping. #}
    {% set lookup = value if value is mapping and value.render is not defined else {'table': value} %}
    {% do assay._known_keys(lookup, ['table', 'column', 'model', 'package', 'source'], place, 'in_table',
        [] if 'model' in lookup or 'source' in lookup else ['table']) %}
    {% if lookup.get('column') is not none %}
        {% do assay._name(lookup.column, place, 'the column of in_table') %}
    {% endif %}
    {% do return(dict(lookup, table=lookup.get('table'), column=lookup.get('column'))) %}
{% endmacro %}
