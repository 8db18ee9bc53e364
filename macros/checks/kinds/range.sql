{% macro _check_kinds__range() %}
    {% set declared = {'options': ['inclusive'], 'compares': 'order'} %}
    {% do return({'between': declared, 'outside': declared}) %}
{% endmacro %}


{% macro _check_read__range(item, kind, place) %}
    {% set inclusive = item.get('inclusive', true) %}
    {% set inclusive = assay._list([inclusive] * 2 if inclusive is boolean else inclusive, place, 'inclusive', 2, 2) %}
    {% for side in inclusive %}
        {% do assay._boolean(side, place, 'each item of inclusive') %}
    {% endfor %}
    {% set bounds = [] %}
    {% for bound in assay._list(item[kind], place, kind, 2, 2) %}
        {% if bound is none %}
            {% do assay._refuse(place, kind ~ ' needs both bounds. For one alone, use ge or le.') %}
        {% endif %}
        {% do bounds.append(assay._check_operand(bound, place, kind)) %}
    {% endfor %}
    {% if not bounds | select('mapping') | list and assay._are_reversed(*assay._check_values(bounds, place, kind)) %}
        {% do assay._refuse(place, 'the bounds of ' ~ kind ~ ' are reversed. Write [' ~ assay._check_value_text(bounds[1])
            ~ ', ' ~ assay._check_value_text(bounds[0]) ~ '].') %}
    {% endif %}
    {% do return({kind: bounds, 'inclusive': inclusive}) %}
{% endmacro %}


{% macro _are_reversed(low, high) %}
    {% set seconds = [assay._seconds_in(low), assay._seconds_in(high)] %}
    {% if none not in seconds %}
        {% do return(seconds[0] > seconds[1]) %}
    {% endif %}
    {# Python cannot compare a date with a timestamp, nor timestamps with and without a zone. #}
    {% set unlike = low.year is defined and (low.hour is defined != high.hour is defined
        or (low.hour is defined and (low.tzinfo is none) != (high.tzinfo is none))) %}
    {% do return(low.toordinal() > high.toordinal() if unlike else low > high) %}
{% endmacro %}


{% macro _check_words__range(check) %}
    {% set bounds = [] %}
    {% for bound in check[check.kind] %}
        {% do bounds.append(assay._check_value_text(bound) ~ ('' if check.inclusive[loop.index0] else ' (exclusive)')) %}
    {% endfor %}
    {% do return(check.column ~ ' ' ~ check.kind ~ ' ' ~ bounds | join(' and ' if check.kind == 'between' else ' to ')) %}
{% endmacro %}


{% macro _check_result__range(check, context) %}
    {% set low, high = check[check.kind] %}
    {% set inside = assay._compared_with([('>=' if check.inclusive[0] else '>', low), ('<=' if check.inclusive[1] else '<', high)], check, context) %}
    {% do return(inside if check.kind == 'between' else '(not ' ~ inside ~ ')') %}
{% endmacro %}
