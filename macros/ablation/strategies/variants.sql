{# What a list of strategies asks for.

   Each of `variants` has a `version`, a `strategy` and a `description`, and says which rows it is
   about: those that fail any of its `checks`, or those that meet its SQL `condition`. A `grouping`
   is SQL that names a variant for each row, and an `injection` corrupts rows.
   `shapley` holds the weights that combine their scores, if asked for. #}
{% macro _strategies(strategies, study, seed) %}
    {% set variants, shapley, seen = {}, [], [] %}
    {% for strategy in assay._list(strategies, study.place, 'strategies') if strategy not in seen %}
        {% do seen.append(strategy) %}
        {% if strategy is not string and (strategy is not mapping or strategy | length != 1) %}
            {% do assay._refuse(study.place, 'a strategy is a name, or one name with its arguments such as {drop_groups: {column: site}}, not '
                ~ assay._shown(strategy) ~ '.') %}
        {% endif %}
        {% set name = strategy if strategy is string else strategy | first %}
        {% set asked = assay._strategy(name, none if strategy is string else strategy[name], study, seed) %}
        {% for variant in asked.variants %}
            {% do assay._add_variant(variants, variant, study.place) %}
        {% endfor %}
        {% if asked.get('shapley') and asked.shapley not in shapley %}
            {% do shapley.append(asked.shapley) %}
        {% endif %}
    {% endfor %}
    {% if shapley | length > 1 %}
        {% do assay._refuse(study.place, 'shapley is asked for twice. Keep one.') %}
    {% endif %}
    {% set variants = variants.values() | list %}
    {% for group in variants if group.grouping %}
        {% for other in variants if other.version != group.version and other.version.startswith(group.version) %}
            {% do assay._refuse(study.place, 'drop_groups could make a second version named ' ~ assay._shown(other.version) ~ '. List its values in one call.') %}
        {% endfor %}
    {% endfor %}
    {% do return({
        'variants': variants,
        'shapley': shapley[0] if shapley else none,
        'injects': variants | selectattr('injection') | list | length > 0}) %}
{% endmacro %}


{% macro _strategy(name, given, study, seed) %}
    {% set arguments = {
        'drop_each': ['names'], 'drop_all': [], 'drop_all_but_each': ['names'], 'drop_checks': ['names', 'name'],
        'drop_groups': ['column', 'values'], 'sweep_check': ['name', 'param', 'values'],
        'sweep_score': ['column', 'shares', 'cutoffs', 'remove'], 'inject': ['kind', 'column', 'check', 'rates', 'name'],
        'shapley': ['names', 'orders']} %}
    {% set place = study.place ~ ': ' ~ assay._one_of(name, arguments, study.place, 'a strategy') %}
    {% if given is none %}
        {% set given = {} %}
    {% elif given is not mapping and arguments[name] %}
        {% set given = {arguments[name][0]: given} %}
    {% endif %}
    {% do assay._known_keys(given, arguments[name], study.place, name) %}

    {% if name == 'shapley' %}
        {% do return(assay._shapley_design(assay._chosen_checks(given.get('names'), study, place), given.get('orders'), study, seed, place)) %}
    {% elif name == 'drop_groups' %}
        {% set variants = assay._group_variants(given.get('column'), given.get('values'), place) %}
    {% elif name == 'sweep_check' %}
        {% set variants = assay._swept_check_variants(given, study, place) %}
    {% elif name == 'sweep_score' %}
        {% set variants = assay._swept_score_variants(given, seed, place) %}
    {% elif name == 'inject' %}
        {% set variants = assay._injection_variants(given, study, place) %}
    {% else %}
        {% set variants = assay._check_variants(name, given, study, place) %}
    {% endif %}
    {% do return({'variants': variants}) %}
{% endmacro %}


{% macro _variant(version, strategy, description, fields) %}
    {% do return(dict({
        'version': version, 'strategy': strategy, 'description': description,
        'checks': [], 'condition': none, 'grouping': none, 'injection': none,
        'check_name': none, 'series': none, 'setting': none, 'tested': none}, **fields)) %}
{% endmacro %}


{# Two strategies may ask for one variant. It is kept once, under the one that compares it with a control. #}
{% macro _add_variant(variants, variant, place) %}
    {% set earlier = variants.get(variant.version) %}
    {% if variant.version == 'full' or modules.re.match('control_([0-9]|all_but_)|assay_', variant.version) %}
        {% do assay._refuse(place, 'the name ' ~ assay._shown(variant.version) ~ ' is kept for the full table and the controls. Rename the check.') %}
    {% endif %}
    {% for field in ['checks', 'condition', 'grouping', 'injection', 'tested'] if earlier and earlier[field] != variant[field] %}
        {% do assay._refuse(place, earlier.strategy ~ ' and ' ~ variant.strategy ~ ' make different versions named '
            ~ assay._shown(variant.version) ~ '. Rename the check, or give one of them a `name`.') %}
    {% endfor %}
    {% if not earlier or earlier.strategy == 'shapley' %}
        {% do variants.update({variant.version: variant}) %}
    {% endif %}
    {% if variants | length > 1000 %}
        {% do assay._refuse(place, 'the strategies make more than 1000 variants. Ask for fewer, or divide the study.') %}
    {% endif %}
{% endmacro %}
