{# A recipe, validated and cut down to the checks that act. Each is a parsed check with its `action` and
   `value`, and the whole is valid input again. #}
{% macro _recipe(recipe, serving) %}
    {% do assay._boolean(serving, 'apply', 'serving') %}
    {% if recipe is mapping and recipe.get('format') is none %}
        {% do assay._refuse('apply', 'a recipe starts with `format: 1`, and gives each check an `action`. A study writes one as recipe.yml.') %}
    {% elif recipe is mapping and (recipe.format != 1 or recipe.format is boolean) %}
        {% do assay._refuse('apply', 'the recipe has format ' ~ assay._shown(recipe.format) ~ ', and this assay reads format 1. Upgrade assay.') %}
    {% endif %}
    {% do assay._known_keys(recipe, ['format', 'key', 'target', 'checks'], 'apply', 'the recipe', ['checks']) %}
    {% set target = none if recipe.get('target') is none else assay._name(recipe.target, 'apply', 'target') %}
    {% set key = assay._columns(recipe.get('key'), 'apply', 'key') %}

    {% set written, entries = [], [] %}
    {% for entry in assay._list(recipe.checks, 'apply', 'checks', 0, 500) %}
        {% do written.append(assay._without_decision(entry) if entry is mapping else entry) %}
        {% set columns = entry.get('columns') if entry is mapping else none %}
        {% do entries.extend([entry] * (columns | length if columns is sequence and columns is not string else 1)) %}
    {% endfor %}
    {% set acting = [] %}
    {% for check in (assay._checks(written, 'apply') if written else []) %}
        {% set entry = entries[loop.index0] %}
        {% set place = 'apply: ' ~ assay._shown(check.name) %}
        {% if entry.get('action') is none %}
            {% do assay._refuse(place, 'the check has no `action`. Give it remove, repair, keep or undecided.') %}
        {% endif %}
        {% set step = dict(check, action=assay._one_of(entry.action, ['remove', 'repair', 'keep', 'undecided'], place, 'action')) %}
        {% if step.action == 'remove' and not serving %}
            {% do acting.append(step) %}
        {% elif step.action == 'repair' %}
            {% do step.update(value=entry.get('value')) %}
            {% do assay._recipe_repair(step) %}
            {% if not (serving and target and check.column | lower == target | lower) %}
                {% do assay._refuse_reading_target(step, target, place) if serving and target %}
                {% do acting.append(step) %}
            {% endif %}
        {% endif %}
    {% endfor %}
    {# The key only orders the rows, so a table need not have it unless a check asks for an order. #}
    {% do return({'format': 1, 'key': key if acting | selectattr('order_by', 'defined') | list else [], 'target': target, 'checks': acting}) %}
{% endmacro %}


{# The check in one of a recipe's entries. #}
{% macro _without_decision(entry) %}
    {% set check = {} %}
    {% for name, value in entry.items() if name not in ['action', 'value', 'reason'] %}
        {% do check.update({name: value}) %}
    {% endfor %}
    {% do return(check) %}
{% endmacro %}


{# The one repair of a step. A learned one becomes its stored value, so that nothing is learned from new data. #}
{% macro _recipe_repair(step) %}
    {% set place = 'apply: ' ~ assay._shown(step.name) %}
    {% set repairs = assay._repairs_of(step, place) %}
    {% if repairs | length != 1 %}
        {% do assay._refuse(place, 'the action repair needs exactly one `repair`, such as `repair: missing`, and this has ' ~ repairs | length ~ '.') %}
    {% endif %}
    {% set repair = repairs[0] %}
    {% if repair.learned and step.value is none %}
        {% do assay._refuse(place, 'the repair ' ~ repair.kind ~ ' has no `value`, and apply learns nothing from the table that it cleans. '
            ~ 'Add `value:` with the ' ~ repair.kind ~ ' of the training rows, or run the study again.') %}
    {% elif repair.learned %}
        {% do return(assay._read_repair({'value': step.value}, step, place)) %}
    {% elif step.value is not none and step.value != repair.value %}
        {% do assay._refuse(place, '`value` holds what median, mean or mode learned, and the repair ' ~ repair.kind
            ~ ' would ignore it. Remove it, or write `repair: {value: ...}`.') %}
    {% endif %}
    {% do return(repair) %}
{% endmacro %}


{# A feature that is repaired by what the target says would give the target away. #}
{% macro _refuse_reading_target(step, target, place) %}
    {% set names = step.get('order_by', []) + step.get('within', []) %}
    {% for operand in (step[step.kind] if step.kind in ['between', 'outside'] else [step[step.kind]]) if operand is mapping and step.kind != 'in_table' %}
        {% do names.append(operand.column) %}
    {% endfor %}
    {% for sql in [step.where, step.get('expr'), assay._recipe_repair(step).sql] if sql %}
        {% for token in assay._value_names(assay._sql_tokens(sql), true) %}
            {% do names.append(assay._unquoted(token.root)) %}
        {% endfor %}
    {% endfor %}
    {% for name in names if name | lower == target | lower %}
        {% do assay._refuse(place, 'this repair reads the target ' ~ assay._shown(target) ~ ', which is not known when serving. '
            ~ 'Write it without the target, or set its action to keep.') %}
    {% endfor %}
{% endmacro %}
