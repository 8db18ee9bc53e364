{# The value nearest to a failing one that passes the check. A value or a bound that is missing leaves it as it is. #}
{% macro _clipped(repair, check, type) %}
    {% set column = assay._identifier(check.column) %}
    {% set bounds = check[check.kind] %}
    {# Each side is a bound, the direction in which passing values lie, and whether the bound itself fails. #}
    {% if check.kind == 'between' %}
        {% set sides = [(bounds[0], 1, not check.inclusive[0]), (bounds[1], -1, not check.inclusive[1])] %}
    {% elif check.kind == 'outside' %}
        {% set sides = [(bounds[0], -1, check.inclusive[0]), (bounds[1], 1, check.inclusive[1])] %}
    {% else %}
        {% set sides = [(bounds, 1 if check.kind in ['gt', 'ge'] else -1, check.kind in ['gt', 'lt'])] %}
    {% endif %}

    {% set edges = [] %}
    {% for bound, direction, strict in sides if not (bound is float and bound - bound != 0) %}
        {% set sql = assay._unless_nan(assay._identifier(bound.column), assay._identifier(bound.column)) if bound is mapping
            else assay._in_type(assay._literal(bound), type) if bound is string else assay._value_for(column, bound) %}
        {% do edges.append({
            'bound': sql,
            'beyond': column ~ (' <' if direction > 0 else ' >') ~ ('= ' if strict else ' ') ~ sql,
            'value': assay._number_within(bound, direction, strict, type, repair) if bound is number else assay._value_within(sql, direction, strict, type),
        }) %}
    {% endfor %}

    {% set branches = ['case when ' ~ assay._is_missing(column, type if type.kind else none) ~ ' then ' ~ column] %}
    {% if check.kind == 'outside' and edges | length == 2 %}
        {% set low, high = edges %}
        {% do branches.append('when ' ~ column ~ ' - ' ~ low.bound ~ ' <= ' ~ high.bound ~ ' - ' ~ column ~ ' then ' ~ low.value) %}
        {% do branches.append('when ' ~ low.beyond ~ ' and ' ~ high.beyond ~ ' then ' ~ high.value) %}
    {% else %}
        {% for edge in edges %}
            {% do branches.append('when ' ~ edge.beyond ~ ' then ' ~ edge.value) %}
        {% endfor %}
    {% endif %}
    {% do return(branches | join('\n            ') ~ '\n            else ' ~ column ~ ' end') %}
{% endmacro %}


{# The column's nearest value on the passing side of a number. #}
{% macro _number_within(bound, direction, strict, type, repair) %}
    {% set exact = assay._exact_range(type) %}
    {% if exact %}
        {# Counted in the type's smallest steps. The rounding undoes the error in a product such as 0.07 x 100. #}
        {% set steps = (direction * bound * 10 ** exact.places) | round(6) %}
        {% set whole = steps | int - (1 if steps | int > steps else 0) %}
        {% set nearest = direction * (whole + 1 if strict or whole < steps else whole) %}
        {% do return(assay._column_value(nearest / 10 ** exact.places if exact.places else nearest, type, repair)) %}
    {% elif strict %}
        {% set bound = bound | float + direction * ([bound | float | abs * assay._float_step(type), 1e-30] | max) %}
    {% endif %}
    {% do return(assay._column_value(bound, type, repair)) %}
{% endmacro %}


{# The same for a date, a time or another column. A cast may round either way, so its result is tested. #}
{% macro _value_within(bound, direction, strict, type) %}
    {% set nearest = assay._in_type(bound, type) %}
    {% set exact = assay._exact_range(type) %}
    {% if not strict and not exact and type.kind != 'date' %}
        {% do return(nearest) %}
    {% endif %}
    {% set step = '%.*f' | format(exact.places, 10 ** -exact.places) if exact
        else "interval '1' day" if type.kind == 'date'
        else 'greatest(abs(' ~ nearest ~ ') * ' ~ assay._literal(assay._float_step(type)) ~ ', ' ~ assay._literal(1e-30) ~ ')' %}
    {% set next = assay._in_type(assay._next_moment(nearest, direction, type) if type.kind in ['timestamp', 'timestamptz', 'time', 'interval']
        else nearest ~ (' + ' if direction > 0 else ' - ') ~ step, type) %}
    {% set passes = nearest ~ (' >' if direction > 0 else ' <') ~ (' ' if strict else '= ') ~ bound %}
    {% do return('case when ' ~ passes ~ ' then ' ~ nearest ~ ' else ' ~ next ~ ' end') %}
{% endmacro %}


{# A share of a float that is sure to reach the next one. A type not known to have 64 bits may have 32. #}
{% macro _float_step(type) %}
    {% do return(2.0 ** -52 if (type.type or '') | lower in ['double', 'double precision', 'float8'] else 2.0 ** -23) %}
{% endmacro %}
