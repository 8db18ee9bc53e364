{# A user's name for a column, or for a struct's field such as meta.language, as SQL. `types` is from _column_types.
   A column with a dot in its name wins, and so does any name where the columns are unknown. #}
{% macro _column(name, types=none, alias=none) %}
    {% set path = (assay._find_column(name, types) or {'path': [name]}).path if '.' in name else [name] %}
    {% set found = namespace(sql=(alias ~ '.' if alias else '') ~ assay._identifier(path[0])) %}
    {% for field in path[1:] %}
        {% set found.sql = '(' ~ found.sql ~ ').' ~ assay._identifier(field) %}
    {% endfor %}
    {% do return(found.sql) %}
{% endmacro %}


{# What a name stands for, as {path, type, kind}: the path is a column and then its fields. None if that is not known. #}
{% macro _find_column(name, types) %}
    {% if not types %}
        {% do return(none) %}
    {% endif %}
    {% set parts = name.split('.') %}
    {% for taken in range(parts | length, 0, -1) %}
        {% set head, rest = parts[:taken] | join('.'), parts[taken:] %}
        {% for column in ([head] if head in types else types) if column.lower() == head.lower() %}
            {% set type, kind = types[column].type, types[column].kind %}
            {% if not rest %}
                {% do return({'path': [column], 'type': type, 'kind': kind}) %}
            {% endif %}
            {% set fields = assay._fields_of(type) if kind == 'struct' else none %}
            {# PostgreSQL gives only the name of a composite type, so its fields are taken on trust. #}
            {% set field = assay._find_column(rest | join('.'), fields) if fields
                else {'path': rest, 'type': none, 'kind': none} if kind in ['struct', 'other'] and type | lower != 'json' else none %}
            {% if field %}
                {% do return(dict(field, path=[column] + field.path)) %}
            {% endif %}
        {% endfor %}
    {% endfor %}
    {% do return(none) %}
{% endmacro %}


{# The fields of a struct as {name: {type, kind}}, from a type such as STRUCT(a INTEGER, "b c" DATE) or struct<a:int,b:date>. #}
{% macro _fields_of(type) %}
    {% set inside = modules.re.fullmatch('(?s)\\w+[(<](.*)[)>]', type) %}
    {% set quoted = '(?:"[^"]*")+|(?:`[^`]*`)+' %}
    {% set members, state = [[]], namespace(depth=0) %}
    {% for token in modules.re.findall('(?s)' ~ quoted ~ "|'[^']*'|\\w+|.", inside[1] if inside else '') %}
        {% set state.depth = state.depth + (token in '(<') - (token in ')>') %}
        {% do members.append([]) if token == ',' and not state.depth else members[-1].append(token) %}
    {% endfor %}
    {% set fields = {} %}
    {% for member in members %}
        {% set named = modules.re.fullmatch('(?s)(' ~ quoted ~ '|[^\\s:]+)[\\s:]+(.+)', member | join | trim) %}
        {% if named %}
            {% do fields.update({assay._unquoted(named[1]): {'type': named[2], 'kind': assay._kind_of(named[2])}}) %}
        {% endif %}
    {% endfor %}
    {% do return(fields) %}
{% endmacro %}


{# A name in SQL without its quotes. #}
{% macro _unquoted(name) %}
    {% do return(name[1:-1].replace(name[0] * 2, name[0]) if name[0] in '"`' else name) %}
{% endmacro %}
