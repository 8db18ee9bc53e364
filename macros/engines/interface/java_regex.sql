{# A pattern in Java's syntax, as `body`, and whether to `ignore_case`. Java's $ also matches before a last line break,
   and its \b knows letters that its \w does not. #}
{% macro _java_regex(pattern, full, place) %}
    {% set regex = assay._portable_regex(pattern,
        {'$': '\\z', '\\z': '\\z', '\\b': '(?:(?<=\\w)(?!\\w)|(?<!\\w)(?=\\w))', '\\B': '(?:(?<=\\w)(?=\\w)|(?<!\\w)(?!\\w))'},
        {'[:alpha:]': 'a-zA-Z', '[:digit:]': '0-9', '[:alnum:]': 'a-zA-Z0-9', '[:upper:]': 'A-Z', '[:lower:]': 'a-z', '[:word:]': '\\w',
            '[:space:]': '\\s', '[:blank:]': ' \\t', '[:punct:]': '!-/:-@\\[-`{-~', '[:xdigit:]': '0-9a-fA-F', '[:ascii:]': '\\x00-\\x7f',
            '[:cntrl:]': '\\x00-\\x1f\\x7f', '[:graph:]': '!-~', '[:print:]': ' -~'}, place) %}
    {% do return(dict(regex, body='^(?:' ~ regex.body ~ ')\\z' if full else regex.body)) %}
{% endmacro %}
