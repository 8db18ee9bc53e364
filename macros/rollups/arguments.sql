{# `rates` and `means` as one list of {name, is_rate, value}, where value is SQL. #}
{% macro _rollup_metrics(rates, means, macro) %}
    {% set metrics = [] %}
    {% for argument, given in [('rates', rates), ('means', means)] %}
        {% for metric in assay._strata(given, macro, argument, most=200, nan_as_null=true) %}
            {% set value = assay._rate_value(metric) if argument == 'rates' else assay._mean_value(metric) %}
            {% do metrics.append({'name': metric.name, 'is_rate': argument == 'rates', 'value': value}) %}
        {% endfor %}
    {% endfor %}
    {% if not metrics %}
        {% do assay._refuse(macro, 'there is no metric. Name columns of booleans or of 0 and 1 as rates, or of numbers as means.') %}
    {% endif %}
    {% do assay._columns(metrics | map(attribute='name') | list, macro, 'the list of rates and means', most=200) %}
    {% do return(metrics) %}
{% endmacro %}


{# A rate's value in one row: 1, 0, or NULL where it is missing. Anything else stops the query. #}
{% macro _rate_value(metric) -%}
    coalesce({{ assay._as_bit(metric.sql) }}, case when not {{ assay._is_missing(metric.sql) }} then {{
        assay._fail(['the rate ' ~ assay._shown(metric.name) ~ ' holds the value ', metric.sql,
            '. A rate takes booleans, or 0 and 1. Name it as a mean, or give the rate as a SQL condition.']) }} end)
{%- endmacro %}


{# A mean's value in one row, as a double. The bound keeps sums of cubes finite. #}
{% macro _mean_value(metric) -%}
    case when abs({{ assay._as_number(metric.sql) }}) < 1e90 then {{ assay._as_number(metric.sql) }}
        when not {{ assay._is_missing(metric.sql) }} then {{
        assay._fail(['the mean ' ~ assay._shown(metric.name) ~ ' holds the value ', metric.sql,
            '. A mean takes finite numbers, under 1e90 in size. Mend the value, or make it NULL.']) }} end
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
{% macro _present(column, argument, value=none) -%}
    {%- set sql = assay._identifier(column) -%}
    case when case when {{ assay._is_missing(sql) }} then {{ assay._fail(['the ' ~ argument ~ ' ' ~ assay._shown(column)
        ~ ' is missing in a row. Give every row a value, or leave such rows out.']) }} else 1 end = 1 then {{ value or sql }} end
{%- endmacro %}


{% macro _item_key(key, macro) %}
    {% if not key %}
        {% do assay._refuse(macro, 'name the key: the column or columns that say which rows score the same item.') %}
    {% endif %}
    {% do return(assay._columns(key, macro, 'key')) %}
{% endmacro %}
