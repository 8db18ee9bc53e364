{# A regex is written in RE2's syntax, which is DuckDB's, and is translated for the other engines. #}

{# A pattern in pieces: escapes, classes, openings of groups, counts and single characters. #}
{% macro _regex_tokens(pattern, place) %}
    {% if pattern is not string or not pattern or pattern | length > 10000 %}
        {% do assay._refuse(place, 'regex must be text of 1 to 10000 characters, not ' ~ assay._shown(pattern) ~ '.') %}
    {% endif %}
    {% set tokens = modules.re.findall('(?s)\\\\Q.*?\\\\E|' ~ assay._regex_escape_pattern()
        ~ '|\\[(?:\\^\\]|\\])?(?:\\[:\\^?[a-z]+:\\]|\\\\.|(?!\\[:\\^?[a-z]+:\\])[^\\]\\\\])*\\]'
        ~ '|\\(\\?(?:<?[=!]|P?<\\w+>|[a-zA-Z-]*[:)])|\\{\\d+(?:,\\d*)?\\}|.', pattern) %}
    {% set state = namespace(depth=0, fault=none) %}
    {% for token in tokens if not state.fault %}
        {% set state.depth = state.depth + (token[0] == '(') - (token[0] in '()' and token[-1] == ')') %}
        {% set last = '(' if loop.first else loop.previtem %}
        {% if token in ['(?=', '(?!', '(?<=', '(?<!'] or modules.re.fullmatch('\\\\[1-9]', token) %}
            {% set state.fault = 'RE2 syntax has no lookaround or backreference such as ' ~ token ~ '. Write two checks, or an expr' %}
        {% elif token in ['[', '\\', '\\Q'] or state.depth < 0 %}
            {% set state.fault = 'a ' ~ token ~ ' stands alone. For the character itself, write \\' ~ token %}
        {% elif token in ['*', '+', '?'] and (last[0] in '(|' or (token != '?' and last in ['*', '+', '?'])) %}
            {% set state.fault = 'a ' ~ token ~ ' has nothing to repeat. For any text write .* and for the character itself \\' ~ token %}
        {% endif %}
    {% endfor %}
    {% if state.fault or state.depth %}
        {% do assay._refuse(place, 'the regex ' ~ assay._shown(pattern) ~ ' is not valid: '
            ~ (state.fault or 'a ( is never closed. For the character itself, write \\(') ~ ' instead.') %}
    {% endif %}
    {% do return(tokens) %}
{% endmacro %}

{% macro _regex_escape_pattern() %}\\[pPx]\{[^}]*\}|\\[pP].|\\x[0-9a-fA-F]{2}|\\.{% endmacro %}


{# Whether text holds a match, or with `full` is one. #}
{% macro _matches(sql, pattern, full, place) %}
    {% do return(adapter.dispatch('_matches', 'assay')(sql, pattern, full, place)) %}
{% endmacro %}

{% macro default___matches(sql, pattern, full, place) %}{% do return(assay._not_implemented('_matches')) %}{% endmacro %}


{# A pattern's `body` in the syntax that PostgreSQL and Java share, and whether to `ignore_case`. One
   engine's own spellings are `outside` and `inside` a class. #}
{% macro _portable_regex(pattern, outside, inside, place) %}
    {% set tokens = assay._regex_tokens(pattern, place) %}
    {% set flags = tokens[0] if modules.re.fullmatch('\\(\\?[is]+\\)', tokens[0]) else '' %}
    {% set space = '\\t\\n\\f\\r ' %}
    {% set outside = dict({'.': '[\\s\\S]' if 's' in flags else '[^\\n]', '\\s': '[' ~ space ~ ']', '\\S': '[^' ~ space ~ ']',
        '{': '\\{', '\\v': '\\u000b'}, **outside) %}
    {% set inside = dict({'\\s': space, '\\S': '\\S\\u000b', '\\v': '\\u000b', '[': '\\[', ']': '\\]', '&': '\\&'}, **inside) %}
    {% set body = [] %}
    {% for token in tokens[1 if flags else 0:] %}
        {% if token[0] == '[' %}
            {% do body.append('[') %}
            {% for member in modules.re.findall('(?s)\\[:\\^?[a-z]+:\\]|' ~ assay._regex_escape_pattern() ~ '|.', token[1:-1]) %}
                {% do body.append(inside.get(member) or assay._portable_regex_token(member, place)) %}
            {% endfor %}
            {% do body.append(']') %}
        {% else %}
            {% do body.append(outside.get(token) or assay._portable_regex_token(token, place)) %}
        {% endif %}
    {% endfor %}
    {% do return({'body': body | join, 'ignore_case': 'i' in flags}) %}
{% endmacro %}

{% macro _portable_regex_token(token, place) %}
    {% if token[0] == '(' and token[-1] == '>' %}
        {% do return('(?:') %}
    {% elif modules.re.fullmatch('\\\\x(..|\\{.{1,4}\\})', token) %}
        {% do return('\\u' ~ token[2:].strip('{}').zfill(4)) %}
    {% elif modules.re.match('\\(\\?(?!:)|\\[:\\^|\\\\(?![dDwWSAafnrtpP])[a-zA-Z0-9]', token) %}
        {% do assay._refuse(place, token ~ ' in a regex would not mean the same on ' ~ adapter.type() ~ ' as in RE2. Write the pattern without it.') %}
    {% endif %}
    {% do return(token) %}
{% endmacro %}
