{# `rates` and `means` as one list of {name, is_rate, value}, where value is SQL. #}
{% macro _rollup_metrics(rates, means, macro, types=none) %}
    {% set metrics = [] %}
    {% for argument, given in [('rates', rates), ('means', means)] %}
        {% for metric in assay._strata(given, macro, argument, most=200, nan_as_null=true, types=types) %}
            {% set value = assay._rate_value(metric) if argument == 'rates' else assay._finite_value(metric, 'mean', 90) %}
            {% do metrics.append({'name': metric.name, 'is_rate': argument == 'rates', 'value': value}) %}
        {% endfor %}
    {% endfor %}
    {% if not metrics %}
        {% do assay._refuse(macro, 'there is no metric. Name columns of booleans or of 0 and 1 as rates, or of numbers as means.') %}
    {% endif %}
    {% do assay._columns(metrics | map(attribute='name') | list, macro, 'the list of rates and means', most=200) %}
    {% do return(metrics) %}
{% endmacro %}


{# A column, or a mapping from one name to a SQL expression, as {name, sql, type}. #}
{% macro _one_value(given, macro, argument, types) %}
    {% set values = assay._strata(given, macro, argument, nan_as_null=true, types=types) %}
    {% if values | length != 1 %}
        {% do assay._refuse(macro, argument ~ ' must be one column, or a mapping from one name to a SQL expression, not ' ~ assay._shown(given) ~ '.') %}
    {% endif %}
    {% do return(values[0]) %}
{% endmacro %}


{# A rate's value in one row: 1, 0, or NULL where it is missing. Anything else stops the query. #}
{% macro _rate_value(metric) -%}
    {%- if (metric.get('type') or {}).get('kind') == 'boolean' -%}
        cast({{ metric.sql }} as integer)
    {%- else -%}
        coalesce({{ assay._as_bit(metric.sql) }},
            case when not {{ assay._is_missing(metric.sql, metric.get('type')) }}
            then {{ assay._fail(['the rate ' ~ assay._shown(metric.name) ~ ' holds the value ', metric.sql,
                '. A rate takes booleans, or 0 and 1. Name it as a mean, or give the rate as a SQL condition.']) }} end)
    {%- endif -%}
{%- endmacro %}


{# The number in one row, as a double, or NULL where it is missing. The bound of so many `digits` keeps sums of its powers finite. #}
{% macro _finite_value(value, role, digits) -%}
    {%- set kind = (value.get('type') or {}).get('kind') -%}
    {%- if kind in ['integer', 'boolean'] -%}
        {{ assay._double(value.sql if kind == 'integer' else assay._rate_value(value)) }}
    {%- else -%}
        case when abs({{ assay._as_number(value.sql) }}) < 1e{{ digits }} then {{ assay._as_number(value.sql) }}
            when not {{ assay._is_missing(value.sql, value.get('type')) }}
            then {{ assay._fail(['the ' ~ role ~ ' ' ~ assay._shown(value.name) ~ ' holds the value ', value.sql,
                '. It takes finite numbers, under 1e' ~ digits ~ ' in size. Mend the value, or make it NULL.']) }} end
    {%- endif -%}
{%- endmacro %}


{# The weight of one row, as a double. A missing or negative one stops the query. #}
{% macro _weight_value(column, types=none) -%}
    {%- set sql = assay._column(column, types) -%}
    case when {{ assay._as_number(sql) }} between 0 and 1e30 then {{ assay._as_number(sql) }}
            else {{ assay._fail(['the weight ' ~ assay._shown(column) ~ ' holds the value ', sql,
                '. Give every row a weight from 0 to 1e30, or leave such rows out.']) }} end
{%- endmacro %}


{# `sets` as lists of names in the order of `strata`, or the usual grains where it is none. #}
{% macro _grouping_sets(sets, strata, macro) %}
    {% if sets is none %}
        {% do return(assay._grains(strata)) %}
    {% endif %}
    {% set names = strata | map(attribute='name') | list %}
    {% set grains = [] %}
    {% for members in assay._list(sets, macro, 'sets', least=1, most=256) %}
        {% set members = assay._columns(members, macro, 'a set in sets') %}
        {% for name in members if name not in names %}
            {% do assay._refuse(macro, 'sets names ' ~ assay._shown(name) ~ ', which is not in by. ' ~ assay._choices(name, names)) %}
        {% endfor %}
        {% set grain = names | select('in', members) | list %}
        {% if grain not in grains %}
            {% do grains.append(grain) %}
        {% endif %}
    {% endfor %}
    {% do return(grains) %}
{% endmacro %}


{# Refuses columns of the user's that would meet each other, or one of `outputs`, in a result. #}
{% macro _refuse_output_clash(names, outputs, macro) %}
    {% for name in assay._columns(names, macro, 'the list of keys') if name | lower in outputs or (name | lower).startswith('assay_') %}
        {% do assay._refuse(macro, 'the result has its own use for the name ' ~ assay._shown(name) ~ '. Rename the column, or give '
            ~ 'by a mapping from another name to it, such as ' ~ assay._shown({'my_' ~ name: assay._identifier(name)})
            ~ ' (in a command, --by my_' ~ name ~ '=' ~ name ~ ').') %}
    {% endfor %}
{% endmacro %}


{# A column that says which rows belong together, so that a missing value in it stops the query.
   `value` is SQL to give in place of the column's own. #}
{% macro _present(column, argument, value=none, types=none) -%}
    {%- set sql = assay._column(column, types) -%}
    case when case when {{ assay._is_missing(sql, assay._find_column(column, types)) }}
            then {{ assay._fail(['the ' ~ argument ~ ' ' ~ assay._shown(column) ~ ' is missing in a row. Give every row a value, or leave such rows out.']) }}
            else 1 end = 1 then {{ value or sql }} end
{%- endmacro %}


{% macro _item_key(key, macro) %}
    {% if not key %}
        {% do assay._refuse(macro, 'name the key: the column or columns that say which rows score the same item.') %}
    {% endif %}
    {% do return(assay._columns(key, macro, 'key')) %}
{% endmacro %}
