{# A value of any type as text that is the same on every engine and under any settings, or NULL where it is missing.
   Labels and draws rest on it, so it must never change. A whole number has no fraction whatever its type (7, 7.0 and
   7.00 are all `7`); other floats take their shortest form (`0.1`, `1e-05`, `inf`); a timestamp with a time zone is
   written in UTC. The text compares by its bytes. #}
{% macro _as_text(sql, column_type=none) %}
    {% set type = column_type.type | default('') | lower if column_type else '' %}
    {% do return(adapter.dispatch('_as_text', 'assay')(sql, assay._known_kind(column_type), type)) %}
{% endmacro %}

{% macro default___as_text(sql, kind, type) %}{% do return(assay._not_implemented('_as_text')) %}{% endmacro %}


{# Text that sorts by its bytes, not by the database's locale. #}
{% macro _sorted_text(sql) %}
    {% do return(adapter.dispatch('_sorted_text', 'assay')(sql)) %}
{% endmacro %}

{% macro default___sorted_text(sql) %}{% do return(sql) %}{% endmacro %}


{# Text that ends in a fraction, without the zeros at its end: 1.50 is 1.5, and 2.00 is 2. `group` names the first bracket's match. #}
{% macro _without_last_zeros(text, group) -%}
    regexp_replace({{ assay._on_own_lines(text) }}, '([.][0-9]*[1-9])0+$|[.]0+$', {{ assay._literal(group) }})
{%- endmacro %}
