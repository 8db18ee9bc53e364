{# What a check asks of a row, in a few plain words: `temp between -10 and 45`. #}
{% macro _check_description(check) %}
    {% set kind, value = check.kind, check[check.kind] %}
    {% set signs = {'gt': '>', 'ge': '>=', 'lt': '<', 'le': '<=', 'eq': '=', 'ne': '!='} %}
    {% set words = [check.column] if 'column' in check and kind != 'expr' else [] %}
    {% if kind in signs %}
        {% do words.extend([signs[kind], assay._check_value_text(value)]) %}
    {% elif kind in ['between', 'outside'] %}
        {% for bound in value %}
            {% do words.extend([kind if loop.first else 'and' if kind == 'between' else 'to', assay._check_value_text(bound)]
                + ([] if check.inclusive[loop.index0] else ['(exclusive)'])) %}
        {% endfor %}
    {% elif kind in ['in_set', 'not_in_set'] %}
        {% set shown = [] %}
        {% for item in value[:5] %}
            {% do shown.append(assay._check_value_text(item)) %}
        {% endfor %}
        {% do words.extend(['in' if kind == 'in_set' else 'not in',
            '(' ~ shown | join(', ') ~ (' and ' ~ (value | length - 5) ~ ' more' if value[5:] else '') ~ ')']) %}
    {% elif kind == 'in_table' %}
        {% do words.append("in another table's " ~ value.column) %}
    {% elif kind == 'regex' %}
        {% do words.extend(['fully matches' if check.full else 'matches', value]) %}
    {% elif kind == 'length' %}
        {% do words.append('has ' ~ ('at least ' ~ value[0] if value[1] is none else value | unique | join(' to ')) ~ ' characters') %}
    {% elif kind in ['not_null', 'is_null'] %}
        {% do words.append('not missing' if kind == 'not_null' else 'missing') %}
    {% elif kind in ['complete', 'unique'] %}
        {% do words.extend([value | join(', '), 'not missing' if kind == 'complete' else 'unique (keep ' ~ check.keep ~ ')']) %}
    {% elif kind == 'expr' %}
        {% do words.append(value.split() | join(' ')) %}
    {% else %}
        {% do words.append(kind if check.strictly else kind ~ ' or level') %}
    {% endif %}
    {% for option, word in [('order_by', 'by'), ('within', 'within')] if check.get(option) %}
        {% do words.extend([word, check[option] | join(', ')]) %}
    {% endfor %}
    {% do return(words | join(' ') ~ (' or missing' if check.missing == 'pass' else '')
        ~ (', where ' ~ check.where.split() | join(' ') if check.where else '')) %}
{% endmacro %}


{% macro _check_value_text(value) %}
    {% do return(value.column if value is mapping else assay._shown(value) if value is string
        else value | lower if value is boolean else value | string) %}
{% endmacro %}
