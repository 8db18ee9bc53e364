{% macro spark___is_single_precision(sql) %}typeof({{ sql }}) = 'float'{% endmacro %}


{% macro spark___string_token_pattern() %}[rR]'[^']*'|[rR]"[^"]*"|'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"{% endmacro %}
