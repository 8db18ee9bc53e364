{# What several kinds of check take as their parameter. #}

{% macro _check_switch(item, kind, place) %}
    {% if item[kind] is not true %}
        {% do assay._refuse(place, 'write `' ~ kind ~ ': true`, not ' ~ assay._shown(item[kind]) ~ '.') %}
    {% endif %}
    {% do return(true) %}
{% endmacro %}


{% macro _check_columns(item, kind, place) %}
    {% if item[kind] is boolean %}
        {% do assay._refuse(place, kind ~ ' takes its columns as a list: write `' ~ kind ~ ': [a, b]`.') %}
    {% endif %}
    {% do return(assay._columns(item[kind], place, kind, least=1)) %}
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


{# The values and columns in the parameter of a check that compares. #}
{% macro _check_operands(check, declared) %}
    {% set given = check[check.kind] %}
    {% do return([] if not declared.compares or declared.across_rows else given if given is sequence and given is not string and given is not mapping
        else [given]) %}
{% endmacro %}


{# Values of one sort. A mix is nearly always a bare NO, on or 007 that YAML did not read as text. #}
{% macro _check_values(values, place, kind) %}
    {% set sorts = {} %}
    {% for value in values %}
        {% set sort = 'text' if value is string else 'a boolean' if value is boolean else 'a number' if value is number
            else none if value is none or value is mapping else 'a date' if value.toordinal is defined
            else 'a duration' if value.total_seconds is defined else none %}
        {% if value is none or (sort and value != value) %}
            {% do assay._refuse(place, kind ~ ' cannot compare with a missing value. Use `missing: pass`, not_null or is_null.') %}
        {% elif not sort %}
            {% do assay._refuse(place, 'a value of ' ~ kind ~ ' must be a number, text, a boolean, a date, a timestamp or a duration, not '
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


{% macro _check_value_text(value) %}
    {% do return(value.column if value is mapping else assay._shown(value) if value is string
        else value | lower if value is boolean else value | string) %}
{% endmacro %}
