{# A user's checks, validated, with `columns` expanded and every default filled in. Each is valid input again, and gains its
   `kind` and a `description` of its rule. What the user wrote as the description becomes its `note`. #}
{% macro _checks(checks, macro) %}
    {% set most = 500 %}
    {% set declarations = assay._check_declarations() %}
    {% set kinds = assay._check_kinds(declarations) %}
    {% set read = {} %}
    {% for item in assay._list(checks, macro, 'checks', 1, most) %}
        {% if item is not mapping %}
            {% do assay._refuse(macro, 'check ' ~ loop.index ~ ' must be a mapping such as {name: positive, column: price, gt: 0}, not '
                ~ assay._shown(item) ~ '.') %}
        {% endif %}
        {% set name = none if item.get('name') is none else assay._name(item.name, macro, 'the name of check ' ~ loop.index) %}
        {% set place = macro ~ ': ' ~ (assay._shown(name) if name else 'check ' ~ loop.index) %}
        {% set kind = assay._check_kind(item, kinds, place) %}
        {% for check in assay._read_check(item, name, kind, declarations[kind], place) %}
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
{% macro _read_check(item, name, kind, declared, place) %}
    {% set shared = assay['_check_read__' ~ declared.family](item, kind, place) %}
    {% do shared.update({'dbt_test': item.dbt_test} if 'dbt_test' in item else {}) %}
    {% do shared.update({'repair': item.repair} if 'repair' in item else {},
        kind=kind,
        note=item.get('note', item.get('description')),
        missing=assay._one_of(item.get('missing', 'fail'), ['fail', 'pass'], place, 'missing'),
        where=item.get('where'),
        warn=assay._check_threshold(item.get('warn'), place, 'warn'),
        error=assay._check_threshold(item.get('error'), place, 'error'),
        read_as=assay._check_readings(item.get('read_as', {}), place)) %}
    {% if shared.where is not none %}
        {% do assay._expression(shared.where, place, 'where') %}
    {% endif %}
    {% if shared.missing == 'pass' and declared.about_missing %}
        {% do assay._refuse(place, kind ~ ' is itself about missing values, so it cannot take `missing: pass`. Remove that.') %}
    {% endif %}

    {% set checks = [] %}
    {% if declared.column == 'needed' and ('column' in item) == ('columns' in item) %}
        {% do assay._refuse(place, kind ~ ' needs either `column`, or `columns` to make a check of each.') %}
    {% elif declared.column == 'unused' or 'columns' in shared %}
        {% do checks.append({'name': name or (shared[declared.column_lists[0]] + [kind]) | join('_')}) %}
    {% elif 'columns' in item %}
        {% for column in assay._columns(item.columns, place, 'columns', least=1) %}
            {% do checks.append({'name': name ~ '_' ~ column if name else column ~ '_' ~ kind, 'column': column}) %}
        {% endfor %}
    {% elif 'column' in item %}
        {% set column = assay._name(item.column, place, 'column') %}
        {% do checks.append({'name': name or (column ~ '_' ~ kind if declared.column == 'needed' else kind), 'column': column}) %}
    {% else %}
        {% do checks.append({'name': name or kind}) %}
    {% endif %}
    {% for check in checks %}
        {% do check.update(shared) %}
        {% do check.update(description=assay['_check_words__' ~ declared.family](check) ~ (' or missing' if check.missing == 'pass' else '')
            ~ (', where ' ~ check.where.split() | join(' ') if check.where else '')) %}
        {% do check.update(description=check.dbt_test.words) if 'dbt_test' in check %}
    {% endfor %}
    {% do return(checks) %}
{% endmacro %}


{# The one kind among an item's keys, none of which may be foreign to it. #}
{% macro _check_kind(item, kinds, place) %}
    {% set common = ['name', 'description', 'repair', 'where', 'warn', 'error'] %}
    {% set given = item | reject('in', common + ['kind', 'note', 'read_as', 'dbt_test']) | list %}
    {% set options = kinds.values() | sum(start=[]) %}
    {% for key in given if key not in kinds and key not in options %}
        {% do assay._refuse(place, assay._shown(key) ~ ' is no kind of check and no option. '
            ~ assay._choices(key, kinds | list + common + options | unique | list)) %}
    {% endfor %}
    {% set found = given | select('in', kinds) | list %}
    {% if not found %}
        {% do assay._refuse(place, 'nothing says what to check. Add a key such as `gt: 0` or `not_null: true`, one of: ' ~ kinds | join(', ') ~ '.') %}
    {% elif found | length > 1 %}
        {% do assay._refuse(place, 'a check has one kind, but this has ' ~ found | join(' and ') ~ '. Write a check for each.') %}
    {% endif %}
    {% set kind = found[0] %}
    {% for key in given + (['kind'] if item.get('kind', kind) != kind else []) if key != kind and key not in kinds[kind] %}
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
