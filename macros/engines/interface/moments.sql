{# The value just after (`direction` 1) or before (-1) a time, a timestamp or a duration: one step of its type, or a microsecond. #}
{% macro _next_moment(sql, direction, column_type) %}
    {% set type = column_type.type | default('') | lower %}
    {% set stated = modules.re.findall('[(](\\d+)[)]', type) %}
    {% set places = [stated[0] | int, 6] | min if stated else {'timestamp_s': 0, 'timestamp_ms': 3}.get(type, 6) %}
    {% do return(adapter.dispatch('_next_moment', 'assay')(sql, direction, places, type)) %}
{% endmacro %}

{% macro default___next_moment(sql, direction, places, type) -%}
    ({{ sql }} {{ '+' if direction > 0 else '-' }} interval '{{ '%.*f' | format(places, 10 ** -places) }}' second)
{%- endmacro %}
