{# A user's condition, in which a column's NaN is NULL. Every engine holds NaN above all numbers, so
   `x > 0` would pass it. A macro knows no table's columns, so a name is taken for one where it stands
   alone between operators, brackets or keywords. Subqueries and lambdas bring names of their own,
   and are left as written. #}
{% macro _condition(sql, place, argument) %}
    {% do assay._expression(sql, place, argument) %}
    {% set tokens = modules.re.findall(assay._sql_token_pattern(), sql) %}
    {% set signs = ['', '(', ',', '+', '-', '*', '/', '//', '%', '^', '**', '=', '==', '<>', '!=', '<', '<=', '>', '>='] %}
    {% set before = signs + ['and', 'or', 'not', 'case', 'when', 'then', 'else', 'between'] %}
    {% set after = signs | reject('eq', '(') | list + [')', '::', 'and', 'or', 'not', 'is', 'in', 'between', 'when', 'then', 'else', 'end', 'as'] %}
    {% set reserved = before + after + ('true false null unknown distinct interval like ilike all any some default '
        ~ 'user session_user localtime localtimestamp nfc nfd nfkc nfkd boolean int integer bigint float double string varchar '
        ~ 'year quarter month week day dayofyear hour minute second millisecond microsecond').split() %}
    {% set words = ['', ''] + tokens | map('last') | map('lower') | list + [''] %}
    {% set pieces = [] %}
    {% for space, token in tokens %}
        {% set earlier, previous, word, next = words[loop.index0:loop.index0 + 4] %}
        {% if word in ['select', 'lambda'] or (word == '(' and '->' in words[loop.index0:]) or (word == '(' and next in ['from', 'with']) %}
            {% do pieces.append(tokens[loop.index0:] | map('join') | join) %}
            {% break %}
        {% endif %}
        {% set is_column = modules.re.match('[^\\W\\d]|' ~ assay._identifier('a')[0], token) and "'" not in token[:2]
            and previous in before and next in after and word not in reserved and not word.startswith('current_')
            and earlier not in ['isnan', 'struct', 'struct_pack', 'over', 'columns'] %}
        {% do pieces.append(space ~ (assay._unless_nan(token, token) if is_column else token)) %}
    {% endfor %}
    {% do return('(' ~ pieces | join | trim ~ ('\n)' if '--' in sql else ')')) %}
{% endmacro %}


{# Finds (space and comments, token) pairs. The last token is empty. #}
{% macro _sql_token_pattern() -%}
    (?s)((?:\s|--[^\n]*|/\*.*?\*/)*)({{ assay._string_token_pattern() }}|(?:"[^"]*")+|(?:`[^`]*`)+|\d[\w.]*|\w[\w$]*|::|->|=>|:=|//|\*\*|[<>=!]+|.|\Z)
{%- endmacro %}
