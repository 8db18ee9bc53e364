{# Trino needs braces around the name of a Unicode class, even one of a single letter. #}
{% macro trino___matches(sql, pattern, full, place) %}
    {% set regex = assay._java_regex(pattern, full, place) %}
    {% set body = modules.re.sub('(?<!\\\\)((?:\\\\\\\\)*\\\\[pP])([A-Z])', '\\1{\\2}', regex.body) %}
    {% do return('regexp_like(' ~ sql ~ ', ' ~ assay._literal(('(?i)' if regex.ignore_case else '') ~ body) ~ ')') %}
{% endmacro %}
