{# The rows that fail a check whose threshold trips. dbt warns if there are any, and fails if a
   threshold that tripped is an error's. #}
{% test checks_pass(model, checks, key=none, column_name=none) %}
{{ config(error_if="> 0 and min(check_status) = 'error'") }}
{# While dbt parses, a test sees only the macros that its text names, and so no kind of check. #}
{{ assay._tripping_rows(model, checks, key, assay._tested_column(column_name)) if execute }}
{% endtest %}
