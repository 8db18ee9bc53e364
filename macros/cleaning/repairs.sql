{# The repairs of a parsed check, validated: {name, kind, column, value, sql, learned, description, place}. #}
{% macro _repairs_of(check, place) %}
    {% set given = check.get('repair') %}
    {% set items = [] if given is none else [given] if given is mapping or given is string or given is not sequence else given %}
    {% set repairs, written = [], [] %}
    {% for item in assay._list(items, place, 'repair', 0, 20) %}
        {% if item in written %}
            {% do assay._refuse(place, 'repair lists ' ~ assay._shown(item) ~ ' twice. Keep one.') %}
        {% endif %}
        {% do written.append(item) %}
        {% set repair = assay._read_repair(item, check, place) %}
        {% set earlier = repairs | selectattr('kind', 'eq', repair.kind) | list | length %}
        {% do repairs.append(dict(repair, name=repair.kind ~ (earlier + 1 if earlier else ''))) %}
    {% endfor %}
    {% do return(repairs) %}
{% endmacro %}


{% macro _read_repair(item, check, place) %}
    {% set words = ['missing', 'median', 'mean', 'mode', 'clip'] %}
    {% if not (item in words or (item is mapping and item | list in [['value'], ['expr']])) %}
        {% do assay._refuse(place, assay._shown(item) ~ ' is no repair. '
            ~ assay._choices(item if item is string else '', words + ['{value: 0}', '{expr: SQL}'])) %}
    {% elif check.kind in ['unique', 'complete'] %}
        {% do assay._refuse(place, 'a repair changes one column, and ' ~ check.kind ~ ' has no such column. '
            ~ ('Its rows can only be removed.' if check.kind == 'unique' else 'Write `columns: [...]` with `not_null: true` instead.')) %}
    {% elif not check.get('column') %}
        {% do assay._refuse(place, 'a repair changes one column. Name it with `column`.') %}
    {% endif %}
    {% set kind = item if item is string else item | first %}
    {% set repair = {'kind': kind, 'column': check.column, 'value': none, 'sql': none, 'learned': kind in ['median', 'mean', 'mode'], 'place': place} %}
    {% set outcome = 'missing' if kind == 'missing' else 'the nearest value that passes' if kind == 'clip' else 'the ' ~ kind %}

    {% if kind == 'value' %}
        {% if item.value is none or item.value != item.value %}
            {% do assay._refuse(place, 'the value of a repair cannot be missing. Write `repair: missing`.') %}
        {% endif %}
        {% do repair.update(value=assay._check_values([item.value], place, 'a repair')[0]) %}
        {% set outcome = assay._check_value_text(item.value) %}
    {% elif kind == 'expr' %}
        {% do assay._expression(item.expr, place, 'the expr of a repair') %}
        {% for token in assay._sql_tokens(item.expr) if token.word == 'over' and not token.in_query %}
            {% do assay._refuse(place, 'the expr of a repair reads its own row alone, or it would give other values on other rows. Remove `over`.') %}
        {% endfor %}
        {% do repair.update(sql=item.expr) %}
        {% set outcome = item.expr.split() | join(' ') %}
    {% elif kind == 'missing' and check.kind == 'not_null' %}
        {% do assay._refuse(place, 'the repair `missing` would change nothing, as the failing values are missing. Use median, mode or {value: ...}.') %}
    {% elif kind == 'clip' and check.kind not in ['gt', 'ge', 'lt', 'le', 'between', 'outside'] %}
        {% do assay._refuse(place, 'clip needs the bounds of gt, ge, lt, le, between or outside, and ' ~ check.kind ~ ' has none. Use another repair.') %}
    {% endif %}
    {% do return(dict(repair, description='set ' ~ check.column ~ ' to ' ~ outcome)) %}
{% endmacro %}


{# SQL for a failing row's new value. `fill_sql` is what _fill_value gave, for a learned repair.
   `column_type` is an item of _column_types, or none; then the column's type may widen. `types` is all of them, for an expr. #}
{% macro _repaired_value(repair, check, fill_sql, column_type=none, types=none) %}
    {% set type = assay._repaired_type(repair, column_type) %}
    {% if repair.kind == 'missing' %}
        {% do return('null') %}
    {% elif repair.kind == 'value' %}
        {% do return(assay._column_value(repair.value, type, repair)) %}
    {% elif repair.kind == 'clip' %}
        {% do return(assay._clipped(repair, check, type)) %}
    {% elif repair.kind == 'expr' %}
        {# A cast to an integer or a decimal would round the result, so such a column widens instead. #}
        {% set sql = assay._condition(repair.sql, repair.place, 'the expr of a repair', types) %}
        {% do return(sql if type.kind in ['integer', 'decimal'] else assay._in_type(sql, type)) %}
    {% endif %}
    {% do return(assay._in_type(fill_sql, type)) %}
{% endmacro %}


{# The repaired column's {type, kind}, both none where unknown. Refuses a repair that does not suit it. #}
{% macro _repaired_type(repair, column_type) %}
    {% set type = {'type': column_type, 'kind': assay._kind_of(column_type)} if column_type is string else column_type %}
    {# A column that is empty in a small file has the type NULL, which any value suits. #}
    {% set type = type if type and type.type not in ['"NULL"', 'void'] else {'type': none, 'kind': none} %}
    {% set numbers = ['integer', 'float', 'decimal'] %}
    {% set ordered = numbers + ['date', 'timestamp', 'timestamptz', 'time', 'interval'] %}
    {% set suited = {'mean': numbers, 'median': ordered, 'clip': ordered, 'mode': ordered + ['text', 'boolean', 'other']}.get(repair.kind) %}
    {% if type.kind and suited and type.kind not in suited %}
        {% do assay._refuse(repair.place, 'the repair ' ~ repair.kind ~ ' does not suit ' ~ assay._shown(repair.column) ~ ', whose type is ' ~ type.type
            ~ '. Use ' ~ ('median' if type.kind in ordered
                else 'missing or {expr: SQL}' if type.kind in ['list', 'struct'] else 'mode or {value: ...}') ~ '.') %}
    {% endif %}
    {% do return(type) %}
{% endmacro %}
