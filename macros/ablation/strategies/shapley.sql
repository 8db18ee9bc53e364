{# The variants that Shapley values need, and `weights`: rows of [check, order, version, weight], such that
   a check's value is the weighted sum of scores, averaged over orders. The exact method has one order. #}
{% macro _strategy_shapley(given, study, place) %}
    {% set given = assay._given_arguments(given, ['names', 'orders'], place) %}
    {% set checks, orders = assay._chosen_checks(given.get('names'), study, place), given.get('orders') %}
    {% set k = checks | length %}
    {% set exact = k <= 5 and orders is none %}
    {% set steps = [] %}
    {% if exact %}
        {% set factorial = [1, 1, 2, 6, 24, 120] %}
        {% for subset in range(2 ** k) %}
            {% set before = [] %}
            {% for index in range(k) if subset // 2 ** index % 2 %}{% do before.append(index) %}{% endfor %}
            {% for index in range(k) if index not in before %}
                {% do steps.append([index, 1, before, factorial[before | length] * factorial[k - 1 - before | length] / factorial[k]]) %}
            {% endfor %}
        {% endfor %}
    {% else %}
        {% set orders = assay._whole_number(20 if orders is none else orders, place, 'orders', least=2, most=1000) %}
        {% if orders * k > 1000 %}
            {% do assay._refuse(place, orders ~ ' orders of ' ~ k ~ ' checks could make more than 1000 variants. Give fewer `orders` or `names`.') %}
        {% endif %}
        {% for order in range(1, orders + 1) %}
            {% set shuffled = [] %}
            {% for check in checks %}
                {% do shuffled.append([local_md5('shapley ' ~ study.seed ~ ' ' ~ order ~ ' ' ~ check.name), loop.index0]) %}
            {% endfor %}
            {% set sequence = shuffled | sort | map('last') | list %}
            {% for index in sequence %}
                {% do steps.append([index, order, sequence[:loop.index0], 1.0]) %}
            {% endfor %}
        {% endfor %}
    {% endif %}

    {% set joint = dict(assay._failing_variant(checks, study), strategy='drop_checks') %}
    {% set variants, weights = {joint.version: joint}, [] %}
    {% for index, order, before, weight in steps %}
        {% for members, sign in [(before + [index], 1), (before, -1)] if members %}
            {% set subset = [] %}
            {% for member in members | sort %}{% do subset.append(checks[member]) %}{% endfor %}
            {% set variant = dict(assay._failing_variant(subset, study), against=none, decides=none) %}
            {% do variants.setdefault(variant.version, variant) %}
            {% do weights.append([checks[index].name, order, variant.version, sign * weight]) %}
        {% endfor %}
    {% endfor %}
    {% do return({'variants': variants.values() | list, 'shapley': {
        'weights': weights, 'joint': joint.version, 'names': checks | map(attribute='name') | list, 'method': 'exact' if exact else 'sampled'}}) %}
{% endmacro %}
