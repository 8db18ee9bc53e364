{# Whether a check's column meets every one of `tests`, each an operator and a value or {column: other}. #}
{% macro _compared_with(tests, check, context) %}
    {% set own = assay._checked_column(check.column, check, context) %}
    {% set others, met = [], [] %}
    {% for operator, operand in tests %}
        {% if operand is mapping %}
            {% set other = assay._checked_column(operand.column, check, context) %}
            {% do others.append(other) %}
            {% do met.append(assay._compare(assay._facing(own, other).sql, operator, assay._facing(other, own).sql, own.type)) %}
        {% else %}
            {% set column = assay._facing(own, operand) %}
            {% set value = assay._value_for(column.sql, operand, column.type) %}
            {% do met.append(assay._compare(column.sql, operator, value, column.type) if operand is string else column.sql ~ ' ' ~ operator ~ ' ' ~ value) %}
        {% endif %}
    {% endfor %}
    {% set test = '(' ~ met | join('\n            and ') ~ ')' %}
    {# One bound that a value breaks would give false, though the other bound is missing. #}
    {% do return(assay._unless_any_missing([own] + others, test) if others else assay._unless_nan(own.sql, test, own.type)) %}
{% endmacro %}


{# A column as it is compared with a value or another column: in the local time of its own zone, if the other has no zone. #}
{% macro _facing(column, other) %}
    {% set zoned = column.zone and (other.type and other.type.kind == 'timestamptz' if other is mapping
        else modules.re.search(':[0-9.]+ ?([-+][0-9:]+|[A-Za-z][\\w/]*)$', other | string)) %}
    {% if zoned or not column.zone %}
        {% do return(column) %}
    {% endif %}
    {% do return(dict(column, sql='(' ~ column.sql ~ ' at time zone ' ~ assay._literal(column.zone) ~ ')', type={'type': 'timestamp', 'kind': 'timestamp'})) %}
{% endmacro %}
