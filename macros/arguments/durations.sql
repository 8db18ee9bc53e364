{# The seconds in a timedelta, or in text such as '1 hour 30 minutes' or '1:30:00'. None for any other value.
   A month counts as 30 days and a year as 12 months, as where DuckDB and PostgreSQL compare intervals. #}
{% macro _seconds_in(value) %}
    {% if value is not string %}
        {% do return(value.total_seconds() if value.total_seconds is defined else none) %}
    {% endif %}
    {% set units = {'us|microseconds?': 0.000001, 'ms|milliseconds?': 0.001, 's|secs?|seconds?': 1, 'm|mins?|minutes?': 60, 'h|hrs?|hours?': 3600,
        'd|days?': 86400, 'w|weeks?': 604800, 'mons?|months?': 2592000, 'y|yrs?|years?': 31104000} %}
    {% set term = '\\s*(-?)([0-9]+(?:[.][0-9]+)?)(?:\\s*(' ~ units | join('|') ~ ')(?![a-z])|:([0-9]{2})(?::([0-9]{2}(?:[.][0-9]+)?))?(?![0-9]))' %}
    {% if not modules.re.fullmatch('(?:' ~ term ~ ')+\\s*', value.lower()) %}
        {% do return(none) %}
    {% endif %}
    {% set parts = [] %}
    {% for sign, count, unit, minutes, seconds in modules.re.findall(term, value.lower()) %}
        {% for names, size in units.items() if modules.re.fullmatch(names, unit or 'h') %}
            {% do parts.append((-1 if sign else 1) * (count | float * size + minutes | float * 60 + seconds | float)) %}
        {% endfor %}
    {% endfor %}
    {% do return(parts | sum) %}
{% endmacro %}
