{# A literal's digits set its precision, and Trino takes its time zone from its text. #}
{% macro trino___timestamp_literal(value) %}{% do return("timestamp '" ~ value.isoformat(' ') ~ "'") %}{% endmacro %}
