{# `by` as a list of {name, type, sql}. It may be a column, a mapping from names to SQL expressions, or a list of both.
   With `nan_as_null`, the expressions read a column's NaN as missing. With the source's _column_types as `types`,
   a name may be a struct's field, and a column has its `type`. #}
{% macro _strata(by, macro, argument='by', most=32, nan_as_null=false, types=none) %}
    {% set strata = [] %}
    {% for item in assay._list([] if by is none else [by] if by is string or by is mapping else by, macro, argument) %}
        {% if item is mapping %}
            {% for name, sql in item.items() %}
                {% set place = argument ~ ' ' ~ assay._shown(name) %}
                {% do strata.append({'name': name, 'type': none,
                    'sql': assay._condition(sql, macro, place, types) if nan_as_null else assay._expression(sql, macro, place)}) %}
            {% endfor %}
        {% else %}
            {% do assay._name(item, macro, 'each item of ' ~ argument) %}
            {% do strata.append({'name': item, 'is_column': true, 'type': assay._find_column(item, types), 'sql': assay._column(item, types)}) %}
        {% endif %}
    {% endfor %}
    {% do assay._columns(strata | map(attribute='name') | list, macro, argument, most=most) %}
    {% do return(strata) %}
{% endmacro %}


{# A stratum's value as tables show it, from its _as_text. Never NULL, and different values stay different. #}
{% macro _stratum_value(text) -%}
    case when {{ text }} is null then '(unset)'
        when {{ text }} like '%(unset)%' and trim(both '"' from {{ text }}) = '(unset)'
        then '"' || {{ text }} || '"'
        else {{ text }} end
{%- endmacro %}


{# `language=ha, difficulty=easy`, from the names and the SQL of their _stratum_value. A NULL value
   is left out, and a value that could pass for two is quoted. #}
{% macro _stratum_label(names, values) %}
    {% set pairs = [] %}
    {% for value in values %}
        {% set pair -%}
            {{ assay._literal(names[loop.index0] ~ '=') }} || case when {{ value }} like '%, %=%'
        then '"' || replace({{ value }}, '"', '""') || '"'
        else {{ value }} end
        {%- endset %}
        {% do pairs.append(pair) %}
    {% endfor %}
    {% do return("coalesce(nullif(concat_ws(', ', " ~ pairs | join(',\n        ') ~ "), ''), 'overall')" if pairs else assay._text("'overall'")) %}
{% endmacro %}
