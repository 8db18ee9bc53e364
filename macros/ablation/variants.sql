{# A strategy is a file in strategies/ with the macro _strategy_NAME(given, study, place). It returns {'variants': [...]}, each made by
   _variant. Whatever else it returns, such as Shapley's weights, is added to the study's `ablation`. #}

{# One variant of the training table. It declares:

   which rows      those that fail any of `checks`; those that meet the SQL `condition`; those for which the SQL `grouping`
                   gives a variant's name; or a `share` of the rows, drawn anew in each repeat from those that pass every check
   what is done    `action`: remove, corrupt (as `injection` says) or repair (as `repair` says)
   the comparison  `against`: control (as many random rows removed), full, all (what the variant lacks of `all`) or none

   `decides` names the check for which it is a possible action. `numbers` lists the columns that must hold numbers. `series` and
   `setting` place it on a curve. `left_out` says why a variant with no rows could not be made. #}
{% macro _variant(version, description, fields) %}
    {% do return(dict({
        'version': version, 'description': description, 'strategy': none,
        'checks': [], 'condition': none, 'grouping': none, 'share': none,
        'action': 'remove', 'injection': none, 'repair': none, 'against': 'control',
        'check_name': none, 'decides': none, 'numbers': [], 'series': none, 'setting': none, 'left_out': none}, **fields)) %}
{% endmacro %}


{# What a study's list of strategies asks for: `variants`, and what the strategies add. #}
{% macro _strategies(strategies, study) %}
    {% set known = [] %}
    {% for macro in assay if macro.startswith('_strategy_') %}
        {% do known.append(macro['_strategy_' | length:]) %}
    {% endfor %}
    {% set variants, added, seen = {}, {}, [] %}
    {% for strategy in assay._list(strategies, study.place, 'strategies') if strategy not in seen %}
        {% do seen.append(strategy) %}
        {% if strategy is not string and (strategy is not mapping or strategy | length != 1) %}
            {% do assay._refuse(study.place, 'a strategy is a name, or one name with its arguments such as {drop_groups: {column: site}}, not '
                ~ assay._shown(strategy) ~ '.') %}
        {% endif %}
        {% set name = assay._one_of(strategy if strategy is string else strategy | first, known | sort, study.place, 'a strategy') %}
        {% set asked = assay['_strategy_' ~ name](none if strategy is string else strategy[name], study, study.place ~ ': ' ~ name) %}
        {% for variant in asked.variants %}
            {% do assay._add_variant(variants, dict(variant, strategy=variant.strategy or name), study.place) %}
        {% endfor %}
        {% for field, value in asked.items() if field != 'variants' and added.setdefault(field, value) != value %}
            {% do assay._refuse(study.place, name ~ ' is asked for twice. Keep one.') %}
        {% endfor %}
    {% endfor %}
    {% set variants = variants.values() | list %}
    {% for group in variants if group.grouping %}
        {% for other in variants if other.version != group.version and other.version.startswith(group.version) %}
            {% do assay._refuse(study.place, group.strategy ~ ' could make a second version named ' ~ assay._shown(other.version)
                ~ '. List its values in one call.') %}
        {% endfor %}
    {% endfor %}
    {% set actions = variants | map(attribute='action') | list %}
    {% do return(dict(added, variants=variants, injects='corrupt' in actions, repairs='repair' in actions)) %}
{% endmacro %}


{# Two strategies may ask for one variant. It is kept once, under the one that compares it with something. #}
{% macro _add_variant(variants, variant, place) %}
    {% set earlier = variants.get(variant.version) %}
    {% if variant.version == 'full' or modules.re.match('control_([0-9]|all_but_)|assay_', variant.version) %}
        {% do assay._refuse(place, 'the name ' ~ assay._shown(variant.version) ~ ' is kept for the full table and the controls. Rename the check.') %}
    {% elif variant.version == 'recommended' %}
        {% do assay._refuse(place, "the name 'recommended' is kept for the chosen actions together. Rename the check.") %}
    {% endif %}
    {% if earlier %}
        {% set differing = ['checks', 'condition', 'grouping', 'injection', 'repair'] + (['against'] if earlier.against and variant.against else []) %}
        {% for field in differing if earlier[field] != variant[field] %}
            {% do assay._refuse(place, earlier.strategy ~ ' and ' ~ variant.strategy ~ ' make different versions named '
                ~ assay._shown(variant.version) ~ '. Rename the check, or give one of them a `name`.') %}
        {% endfor %}
    {% endif %}
    {% if not earlier or (variant.against and not earlier.against) %}
        {% do variants.update({variant.version: variant}) %}
    {% endif %}
    {% if variants | length > 1000 %}
        {% do assay._refuse(place, 'the strategies make more than 1000 variants. Ask for fewer, or divide the study.') %}
    {% endif %}
{% endmacro %}
