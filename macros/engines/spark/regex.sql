{# Java's $ also matches before a last line break, its \b knows letters that its \w does not, and
   its scripts are spelt \p{IsGreek}. #}
{% macro spark___matches(sql, pattern, full, place) %}
    {% set regex = assay._portable_regex(pattern,
        {'$': '\\z', '\\z': '\\z', '\\b': '(?:(?<=\\w)(?!\\w)|(?<!\\w)(?=\\w))', '\\B': '(?:(?<=\\w)(?=\\w)|(?<!\\w)(?!\\w))'},
        {'[:alpha:]': 'a-zA-Z', '[:digit:]': '0-9', '[:alnum:]': 'a-zA-Z0-9', '[:upper:]': 'A-Z', '[:lower:]': 'a-z', '[:word:]': '\\w',
            '[:space:]': '\\s', '[:blank:]': ' \\t', '[:punct:]': '!-/:-@\\[-`{-~', '[:xdigit:]': '0-9a-fA-F', '[:ascii:]': '\\x00-\\x7f',
            '[:cntrl:]': '\\x00-\\x1f\\x7f', '[:graph:]': '!-~', '[:print:]': ' -~'}, place) %}
    {% set body = modules.re.sub('(\\\\[pP]\\{)([A-Z]\\w{2,}\\})', '\\1Is\\2', regex.body) %}
    {% do return('(' ~ sql ~ ' rlike ' ~ assay._literal(('(?iu)' if regex.ignore_case else '') ~ ('^(?:' ~ body ~ ')\\z' if full else body)) ~ ')') %}
{% endmacro %}
