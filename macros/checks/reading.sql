{# Each kind of check, with the options that only it takes. #}
{% macro _check_kinds() %}
    {% set on_column = ['column', 'columns', 'missing'] %}
    {% do return({
        'gt': on_column, 'ge': on_column, 'lt': on_column, 'le': on_column, 'eq': on_column, 'ne': on_column,
        'between': on_column + ['inclusive'], 'outside': on_column + ['inclusive'],
        'in_set': on_column, 'not_in_set': on_column, 'in_table': on_column,
        'regex': on_column + ['full'], 'length': on_column,
        'not_null': on_column, 'is_null': on_column, 'complete': ['missing'],
        'unique': ['missing', 'keep', 'order_by'],
        'increasing': on_column + ['order_by', 'within', 'strictly'],
        'decreasing': on_column + ['order_by', 'within', 'strictly'],
        'expr': ['column', 'missing'],
    }) %}
{% endmacro %}


{# A user's checks, validated, with `columns` expanded and every default filled in. Each gains its
   `kind` and a `description`, and is valid input again. #}
{% macro _checks(checks, macro) %}
    {% set most = 500 %}
    {% set read = {} %}
    {% for item in assay._list(checks, macro, 'checks', 1, most) %}
        {% for check in assay._read_check(item, loop.index, macro) %}
            {% if check.name | lower in read %}
                {% do assay._refuse(macro, 'two checks are named ' ~ assay._shown(check.name) ~ '. Give each a name of its own.') %}
            {% elif read | length == most %}
                {% do assay._refuse(macro, 'there are more than ' ~ most ~ ' checks, counting one for each of `columns`. Run them in parts.') %}
            {% endif %}
            {% do read.update({check.name | lower: check}) %}
        {% endfor %}
    {% endfor %}
    {% do return(read.values() | list) %}
{% endmacro %}


{# The checks that one item of the list stands for. #}
{% macro _read_check(item, number, macro) %}
    {% if item is not mapping %}
        {% do assay._refuse(macro, 'check ' ~ number ~ ' must be a mapping such as {name: positive, column: price, gt: 0}, not '
            ~ assay._shown(item) ~ '.') %}
    {% endif %}
    {% set name = none if item.get('name') is none else assay._name(item.name, macro, 'the name of check ' ~ number) %}
    {% set place = macro ~ ': ' ~ (assay._shown(name) if name else 'check ' ~ number) %}
    {% set kind = assay._check_kind(item, place) %}
    {% set shared = assay._check_parameters(item, kind, place) %}
    {% do shared.update({
        'missing': assay._one_of(item.get('missing', 'fail'), ['fail', 'pass'], place, 'missing'),
        'where': item.get('where'),
        'warn': assay._check_threshold(item.get('warn'), place, 'warn'),
        'error': assay._check_threshold(item.get('error'), place, 'error'),
    }) %}
    {% do shared.update({'repair': item.repair} if 'repair' in item else {}, note=item.get('note', item.get('description'))) %}
    {% if shared.where is not none %}
        {% do assay._expression(shared.where, place, 'where') %}
    {% endif %}
    {% if shared.missing == 'pass' and kind in ['not_null', 'is_null', 'complete'] %}
        {% do assay._refuse(place, kind ~ ' is itself about missing values, so it cannot take `missing: pass`. Remove that.') %}
    {% endif %}

    {% set checks = [] %}
    {% if kind == 'expr' and 'column' in item %}
        {% do checks.append({'name': name or kind, 'column': assay._name(item.column, place, 'column')}) %}
    {% elif 'columns' not in assay._check_kinds()[kind] %}
        {% do checks.append({'name': name or (kind if kind == 'expr' else (shared[kind] + [kind]) | join('_'))}) %}
    {% elif ('column' in item) == ('columns' in item) %}
        {% do assay._refuse(place, kind ~ ' needs either `column`, or `columns` to make a check of each.') %}
    {% elif 'column' in item %}
        {% set column = assay._name(item.column, place, 'column') %}
        {% do checks.append({'name': name or column ~ '_' ~ kind, 'column': column}) %}
    {% else %}
        {% for column in assay._columns(item.columns, place, 'columns', least=1) %}
            {% do checks.append({'name': name ~ '_' ~ column if name else column ~ '_' ~ kind, 'column': column}) %}
        {% endfor %}
    {% endif %}
    {% for check in checks %}
        {% do check.update(shared, kind=kind) %}
        {% if kind == 'in_table' %}
            {% do check.update(in_table=dict(shared.in_table, column=shared.in_table.column or check.column)) %}
        {% endif %}
        {% do check.update(description=assay._check_description(check)) %}
    {% endfor %}
    {% do return(checks) %}
{% endmacro %}


{# The one kind among an item's keys, none of which may be foreign to it. #}
{% macro _check_kind(item, place) %}
    {% set kinds = assay._check_kinds() %}
    {% set common = ['name', 'description', 'note', 'repair', 'where', 'warn', 'error'] %}
    {% set options = kinds.values() | sum(start=[]) | unique | list %}
    {% for key in item if key != 'kind' and key not in kinds and key not in common + options %}
        {% do assay._refuse(place, assay._shown(key) ~ ' is no kind of check and no option. '
            ~ assay._choices(key, kinds | list + common + options)) %}
    {% endfor %}
    {% set found = item | select('in', kinds) | list %}
    {% if not found %}
        {% do assay._refuse(place, 'nothing says what to check. Add a key such as `gt: 0` or `not_null: true`, one of: ' ~ kinds | join(', ') ~ '.') %}
    {% elif found | length > 1 %}
        {% do assay._refuse(place, 'a check has one kind, but this has ' ~ found | join(' and ') ~ '. Write a check for each.') %}
    {% endif %}
    {% set kind = found[0] %}
    {% for key in item if key not in common + kinds[kind] + [kind] and not (key == 'kind' and item.kind == kind) %}
        {% do assay._refuse(place, key ~ ' does not go with ' ~ kind ~ ', which takes: ' ~ (kinds[kind] + common) | join(', ') ~ '.') %}
    {% endfor %}
    {% do return(kind) %}
{% endmacro %}


{% macro _check_threshold(value, place, argument) %}
    {% if value is not none and (value is not number or value is boolean or not 0 <= value < 1e18 or (value > 1 and value % 1)) %}
        {% do assay._refuse(place, argument ~ ' must be a share under 1, such as 0.05, or a whole number of rows, not '
            ~ assay._shown(value) ~ '.') %}
    {% endif %}
    {% do return(value) %}
{% endmacro %}


{# The mask's column for a check. #}
{% macro _fails(check) %}
    {% do return(assay._identifier('fails_' ~ check.name)) %}
{% endmacro %}
