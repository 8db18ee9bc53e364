{# A user's SQL in pieces, each with the `space` and comments before it, its `text`, and that in lower case as `word`.
   A name with its fields, such as pos.x or pos['x'], is one piece, whose `root` is the first name. `in_query` says that a
   subquery holds the piece, and an opening bracket has the index of its `closer`. Two empty pieces end the list. #}
{% macro _sql_tokens(sql) %}
    {% set name = '(?:(?:"[^"]*")+(?!")|(?:`[^`]*`)+(?!`)|[^\\W\\d][\\w$]*(?![\\w$]))' %}
    {% set fields = '(?:\\s*\\.\\s*' ~ name ~ "(?!\\s*\\()|\\[(?:'[^']*'|\\d+)\\])*" %}
    {% set chain = '(?:(' ~ name ~ ')|(?<![\\w"`])\\((' ~ name ~ ')\\)(?=\\.' ~ name ~ '(?!\\s*\\()))' ~ fields %}
    {% set pattern = '(?s)((?:\\s|--[^\\n]*|/\\*.*?\\*/)*)(' ~ assay._string_token_pattern() ~ '|' ~ chain
        ~ '|\\d[\\w.]*|::|->>?|=>|:=|//|\\*\\*|[<>=!]+|.|\\Z)' %}
    {% set tokens, open = [], [] %}
    {% for space, text, root, bracketed in modules.re.findall(pattern, sql) + [('', '', '', '')] %}
        {% set word = text.lower() %}
        {% if open and word in ['select', 'from', 'with', 'values'] and tokens[-1].word == '(' %}
            {% do open[-1].update(holds_query=true) %}
        {% endif %}
        {% set token = {'space': space, 'text': text, 'word': word, 'root': root or bracketed, 'closer': loop.index0,
            'in_query': open | length > 0 and (open[-1].in_query or open[-1].holds_query), 'holds_query': false} %}
        {% do tokens.append(token) %}
        {% if word in ['(', '[', '{'] %}
            {% do open.append(token) %}
        {% elif word in [')', ']', '}'] and open %}
            {% do open.pop().update(closer=loop.index0) %}
        {% endif %}
    {% endfor %}
    {% do return(tokens) %}
{% endmacro %}


{# The functions that an expression calls: each one's `name`, and whether it is `in_query`, `windowed` by over, and `ordered`. #}
{% macro _sql_calls(sql) %}
    {% set tokens = assay._sql_tokens(sql) %}
    {% set words = tokens | map(attribute='word') | list + [''] * 3 %}
    {% set calls = [] %}
    {% for token in tokens %}
        {# DuckDB's *columns(...) only spreads the arguments of another function. #}
        {% set spread = token.word == 'columns' and (words[loop.index0 - 1] == '*' or words[loop.index0 - 2] == 'unpack') %}
        {% if token.root and words[loop.index] == '(' and not spread %}
            {% set at = namespace(next=tokens[loop.index].closer + 1) %}
            {% for clause in [['within', 'group', '('], ['filter', '('], ['ignore', 'nulls'], ['respect', 'nulls']] %}
                {% if words[at.next:at.next + clause | length] == clause %}
                    {% set at.next = tokens[at.next + clause | length - 1].closer + 1 %}
                {% endif %}
            {% endfor %}
            {% set windowed = words[at.next] == 'over' %}
            {% do calls.append({'name': assay._unquoted(token.word.split('.')[-1].strip() or token.word), 'in_query': token.in_query, 'windowed': windowed,
                'ordered': 'order' in words[loop.index:tokens[at.next + 1].closer if windowed else at.next]}) %}
        {% elif token.word == 'tablesample' or words[loop.index0:loop.index + 1] == ['using', 'sample'] %}
            {% do calls.append({'name': 'tablesample', 'in_query': true, 'windowed': false, 'ordered': false}) %}
        {% endif %}
    {% endfor %}
    {% do return(calls) %}
{% endmacro %}
