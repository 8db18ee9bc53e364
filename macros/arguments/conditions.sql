{# A user's expression, in which NaN is NULL. Most engines hold NaN above all numbers, so `x > 0` would pass it.
   `types` is from _column_types; without it, any name outside a subquery may be a column of floats.
   Every window is also divided by the SQL in `partition`. `replaced` has SQL to stand for some columns, by their names in lower case. #}
{% macro _condition(sql, place, argument, types=none, partition=[], replaced={}) %}
    {% do assay._expression(sql, place, argument) %}
    {% set tokens = assay._sql_tokens(sql) %}
    {# In a subquery or a lambda, a column's name may stand for a value of another type. #}
    {% set shadowing = tokens | selectattr('in_query') | list or tokens | selectattr('word', 'in', ['lambda', '->', 'for']) | list %}
    {% for token in assay._value_names(tokens, known=types is not none) %}
        {% set name = assay._unquoted(token.root) %}
        {% set column = assay._find_column(name, types) %}
        {% set plain = token.text == token.root %}
        {% if plain and name.lower() in replaced and not token.in_query %}
            {% do token.update(text=replaced[name.lower()]) %}
        {% elif (column and assay._may_hold_nan(column, plain)) or not (types or token.in_query) %}
            {% set value = assay._unless_nan(token.text, token.text, column if plain and not shadowing else none) %}
            {% do token.update(text=value ~ ' as ' ~ token.root if token.selected and plain else value) %}
        {% endif %}
    {% endfor %}
    {% if partition %}
        {% do assay._divide_windows(tokens, partition) %}
    {% endif %}
    {% do return('(' ~ assay._without_computed_nan(tokens) | trim ~ ('\n)' if '--' in sql else ')')) %}
{% endmacro %}


{# Whether a column can hold NaN: as its `whole` value, or else in a field or an item. PostgreSQL's numeric can. #}
{% macro _may_hold_nan(column, whole) %}
    {% if whole %}
        {% do return(column.kind == 'float' or column.type.lower().startswith('numeric')) %}
    {% endif %}
    {% do return(column.kind == 'other' or modules.re.search('(?i)float|double|real|numeric', column.type) is not none) %}
{% endmacro %}


{# The tokens that are names and stand where a value does, so not a function, a type, an alias or a table.
   Each gains `selected`, which says that it is a whole item of a subquery's select list.
   Unless the columns are `known`, a name that SQL itself uses is left out. #}
{% macro _value_names(tokens, known) %}
    {% set joining = ['and', 'or', 'when', 'then', 'else', 'between', 'not', 'in', 'like', 'ilike', 'from', 'where', 'having'] %}
    {% set leading = joining + ['case', 'select', 'distinct', 'on', 'by', 'if'] %}
    {% set following = joining + ('is isnull notnull end as asc desc nulls order group limit rows range for if union except intersect'
        ~ ' ignore respect div join left right inner full cross').split() %}
    {% set reserved = leading + ('true false null unknown interval all any some default array user session_user system_user localtime localtimestamp'
        ~ ' nfc nfd nfkc nfkd both leading trailing rows range groups').split() %}
    {% set taking_words = ['isnan', 'is_nan', 'extract', 'struct', 'struct_pack', 'over', 'columns', 'dateadd', 'timestampadd', 'timestampdiff', 'timediff'] %}
    {% set units = '(year|quarter|month|week|day|dayofyear|hour|minute|second|millisecond|microsecond)' %}
    {% set words = tokens | map(attribute='word') | list + [''] %}
    {# What each open bracket holds just now: values, a select list, a list to group or order by, or only names. #}
    {% set holding, found = ['values'], [] %}
    {% for token in tokens %}
        {% set at, word, next = loop.index0, token.word, words[loop.index] %}
        {% set previous, earlier = words[at - 1], words[at - 2] %}
        {% set alone = previous in ['select', 'distinct', 'by', ','] and next in [',', ')', 'from', 'having', 'order', 'limit', 'asc', 'desc'] %}
        {% if word in ['(', '[', '{'] %}
            {% do holding.append('names' if holding[-1] in ['names', 'tables'] or words[token.closer + 1] == '->' else 'values') %}
        {% elif word in [')', ']', '}'] %}
            {% do holding.pop() if holding[1:] else none %}
        {% elif token.in_query and word in ['select', 'from', 'join', 'using', 'with', 'where', 'on', 'having', 'by'] and previous != 'distinct' %}
            {% do holding.pop() %}
            {% do holding.append({'select': 'selected', 'by': 'listed', 'where': 'values', 'on': 'values', 'having': 'values'}.get(word, 'tables')) %}
        {% elif (word == 'as' and holding[-1] == 'values') or (word in ['lambda', 'for'] and not token.in_query) %}
            {% do holding.pop() %}
            {% do holding.append('names') %}
        {% elif word in [':', 'in', ','] and holding[-1] == 'names' and (word != ',' or earlier == 'as') %}
            {% do holding.pop() %}
            {% do holding.append('values') %}
        {% elif token.root and holding[-1] not in ['names', 'tables'] and not (alone and holding[-1] == 'listed')
            and (previous in leading or not modules.re.match('[\\w\'"`)\\]}.]|::', previous))
            and (next in following or (next == '.' and known) or not modules.re.match('[\\w\'"`(.]|:=?$|=>|->$', next))
            and not (previous == '(' and (earlier in taking_words or (earlier in ['datediff', 'date_add', 'date_diff'] and modules.re.fullmatch(units, word))))
            and not (earlier == 'is' and previous == 'not') and words[at + 1:at + 3] != ['.', 'isnan']
            and (known or not (token.root.lower() in reserved or modules.re.fullmatch('current_(date|time\\w*|user|role|schema|catalog)', word))) %}
            {% do token.update(selected=alone and holding[-1] == 'selected' and (next != ')' or 'tables' in holding)) %}
            {% do found.append(token) %}
        {% endif %}
    {% endfor %}
    {% do return(found) %}
{% endmacro %}


{# Adds the terms `partition` to each window that is not in a subquery. #}
{% macro _divide_windows(tokens, partition) %}
    {% for token in tokens %}
        {% if token.word == 'over' and not token.in_query and loop.nextitem.word == '(' %}
            {% if tokens[loop.index + 1].word == 'partition' %}
                {% do tokens[loop.index + 2].update(text='by ' ~ partition | join(', ') ~ ',') %}
            {% else %}
                {% do loop.nextitem.update(text='(partition by ' ~ partition | join(', ') ~ ' ') %}
            {% endif %}
        {% endif %}
    {% endfor %}
{% endmacro %}


{# The tokens as SQL, with NULL for each side of a comparison that works out to NaN, as 0 / 0 and sqrt(-1) do on some engines. #}
{% macro _without_computed_nan(tokens) %}
    {% set comparing = ['=', '==', '<>', '!=', '<', '<=', '>', '>=', 'between', 'in', 'is'] %}
    {% set parting = comparing + ', : := => -> and or not when then else as by where for if like ilike any all some distinct from'.split() %}
    {% set risky = ['/', '//', '^', '**', 'sqrt', 'ln', 'log', 'log2', 'log10', 'pow', 'power', 'asin', 'acos', 'corr'] %}
    {# A level for each open bracket or CASE: its `text` so far, then the `side` that is being read. #}
    {% set levels = [{'text': '', 'side': '', 'risky': false, 'any_risky': false, 'after': '', 'before': ''}] %}
    {% for token in tokens %}
        {% set level, word, piece = levels[-1], '?' if token.in_query and token.word else token.word, token.space ~ token.text %}
        {% set closing = levels[1:] and (word in [')', ']', '}'] or (word == 'end' and level.opener == 'case')) %}
        {% if token.holds_query or not (closing or word in parting or word in ['', '(', '[', '{', 'case']) %}
            {% set by_constant = word == '/' and modules.re.match('[0.]*[1-9]', loop.nextitem.word) %}
            {% do level.update(side=level.side ~ piece, risky=level.risky or (word in risky and not by_constant)) %}
        {% elif word in ['(', '[', '{', 'case'] %}
            {% do levels.append({'text': piece, 'side': '', 'risky': false, 'any_risky': false, 'after': '', 'before': '', 'opener': word}) %}
        {% else %}
            {% set tested = word in comparing or (word == 'not' and loop.nextitem.word in comparing)
                or (level.after in comparing and level.after != 'in') or [level.before, level.after] == ['between', 'and'] %}
            {% set guarded = level.risky and tested and level.after not in ['in', 'any', 'all', 'some'] %}
            {% set side = ' ' ~ assay._unless_nan('(' ~ level.side.lstrip(' ') ~ ')', level.side.lstrip(' ')) if guarded else level.side %}
            {% do level.update(text=level.text ~ side ~ piece, side='', risky=false, before=level.after, after=word,
                any_risky=level.any_risky or (level.risky and not guarded)) %}
            {% if closing %}
                {% do levels.pop() %}
                {% do levels[-1].update(side=levels[-1].side ~ level.text, risky=levels[-1].risky or level.any_risky) %}
            {% endif %}
        {% endif %}
    {% endfor %}
    {% do return(levels | map(attribute='text') | join) %}
{% endmacro %}
