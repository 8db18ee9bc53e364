{# A score card, checked against itself and the manifest, as {name, levels, indicators, strata}.
   `strata` holds the manifest's declarations, or is none without a manifest. #}
{% macro _scorecard(scorecard, manifest=none, require=none) %}
    {% set fields = ['score_card_name', 'levels', 'indicators'] %}
    {% do assay._known_keys(scorecard, fields, 'grade', 'the score card', required=fields) %}
    {% set name = assay._name(scorecard.score_card_name, 'grade', 'score_card_name') %}
    {% set levels = assay._columns(scorecard.levels, 'grade', 'levels', least=1, most=100) %}
    {% if require is not none %}{% do assay._one_of(require, levels, 'grade', 'require') %}{% endif %}

    {% set strata = none %}
    {% if manifest is not none %}
        {# The other keys describe how Touchstone runs a pack, and have no bearing on a grade. #}
        {% do assay._known_keys(manifest, ['strata', 'name', 'version', 'description', 'input_systems', 'input_schema',
            'emits_items', 'locale', 'network', 'resources', 'calibrates'], 'grade', 'the manifest') %}
        {% if manifest.get('emits_items') is false %}
            {% do assay._refuse('grade', 'the manifest says emits_items: false, and assay grades only from items.') %}
        {% endif %}
        {% set strata = manifest.get('strata') or [] %}
    {% endif %}
    {% set declared = none if strata is none else assay._declared_strata(strata, 'grade') %}

    {% set indicators = [] %}
    {% for indicator in assay._list(scorecard.indicators, 'grade', 'indicators', least=1, most=100) %}
        {% do assay._known_keys(indicator, ['id', 'name', 'metric', 'assessment'], 'grade', 'indicator ' ~ loop.index,
            required=['id', 'metric', 'assessment']) %}
        {% set place = 'grade: indicator ' ~ assay._shown(assay._name(indicator.id, 'grade', 'the id of indicator ' ~ loop.index)) %}
        {% do indicators.append({
            'id': indicator.id,
            'name': none if indicator.get('name') is none else assay._name(indicator.name, place, 'name'),
            'metric': assay._graded_metric(indicator.metric, declared, place),
            'rules': assay._grading_rules(indicator.assessment, levels, place)}) %}
    {% endfor %}
    {% do assay._columns(indicators | map(attribute='id') | list, 'grade', 'the list of indicators') %}
    {% do return({'name': name, 'levels': levels, 'indicators': indicators, 'strata': strata}) %}
{% endmacro %}


{# An indicator's metric as {name, fixed, searched, grain, min_n, higher_is_better}. `fixed` maps keys
   to the values that select cells, the pack among them; the worst is sought over the keys in `searched`. #}
{% macro _graded_metric(metric, declared, place) %}
    {% if metric is mapping and 'source' in metric %}
        {% do assay._one_of(metric.source, ['estimate', 'worst_stratum'], place, 'source') %}
    {% endif %}
    {% do assay._known_keys(metric, ['source', 'name', 'pack_id', 'stratum', 'keys', 'min_n', 'higher_is_better', 'bundle'],
        place, 'metric', required=['name']) %}
    {% do assay._one_of(metric.get('bundle', 'this'), ['this'], place, 'bundle') %}
    {% set is_worst = metric.get('source') == 'worst_stratum' %}
    {% set searched = assay._columns(metric.get('keys'), place, 'keys') %}
    {% if searched and not is_worst %}
        {% do assay._refuse(place, 'keys belongs to source: worst_stratum. Add that, or name one cell with stratum.') %}
    {% elif is_worst and not searched %}
        {% if declared is none or declared | length != 1 %}
            {% do assay._refuse(place, 'worst_stratum needs the keys to search over, such as keys: [language].') %}
        {% endif %}
        {% set searched = declared | list %}
    {% endif %}

    {% set stratum = {} if metric.get('stratum') is none else metric.stratum %}
    {% if stratum is not mapping %}
        {% do assay._refuse(place, 'stratum must map keys to values, such as {language: ha}, not ' ~ assay._shown(stratum) ~ '.') %}
    {% endif %}
    {% set fixed = {} if metric.get('pack_id') is none else {'pack_id': assay._name(metric.pack_id, place, 'pack_id')} %}
    {% for key in searched + stratum | list if declared is not none and key not in declared %}
        {% do assay._refuse(place, 'the manifest declares no stratum ' ~ assay._shown(key) ~ '. ' ~ assay._choices(key, declared)) %}
    {% endfor %}
    {% for key in stratum %}
        {% set value = '(unset)' if stratum[key] is none
            else assay._declared_strata([{'name': key, 'values': [stratum[key]]}], place)[key][0] %}
        {% if declared and declared[key] and value != '(unset)' %}
            {% do assay._one_of(value, declared[key], place, 'the declared stratum ' ~ assay._shown(key)) %}
        {% endif %}
        {% do fixed.update({key: value}) %}
    {% endfor %}

    {% do return({
        'name': assay._name(metric.name, place, 'the name in metric'),
        'fixed': fixed,
        'searched': searched,
        'grain': assay._columns(fixed | list + searched, place, 'metric'),
        'min_n': assay._whole_number(metric.get('min_n', 30 if is_worst else 1), place, 'min_n', least=1),
        'higher_is_better': assay._boolean(metric.get('higher_is_better', true), place, 'higher_is_better')}) %}
{% endmacro %}


{% macro _grading_rules(assessment, levels, place) %}
    {% for rule in assay._list(assessment, place, 'assessment', least=1, most=100) %}
        {% do assay._known_keys(rule, ['level', 'condition', 'threshold', 'description'], place, 'rule ' ~ loop.index,
            required=['level', 'condition', 'threshold']) %}
        {% do assay._one_of(rule.level, levels, place, 'level') %}
        {% do assay._one_of(rule.condition, assay._grading_conditions(), place, 'condition') %}
        {% do assay._number(rule.threshold, place, 'threshold') %}
    {% endfor %}
    {% do return(assessment) %}
{% endmacro %}


{# For each condition, SQL for when it holds, and for when the interval leaves it open if it can. #}
{% macro _grading_conditions() %}
    {% set inside = 'threshold between low and high' %}
    {% do return({
        'greater_equal': {'holds': 'compared >= threshold', 'open': none},
        'greater_than': {'holds': 'compared > threshold', 'open': none},
        'less_equal': {'holds': 'compared <= threshold', 'open': none},
        'less_than': {'holds': 'compared < threshold', 'open': none},
        'equal_to': {'holds': 'compared = threshold', 'open': none},
        'greater_equal_ci_lower': {'holds': 'low >= threshold', 'open': inside},
        'less_equal_ci_upper': {'holds': 'high <= threshold', 'open': inside},
        'threshold_crossed_by_interval': {'holds': inside, 'open': none}}) %}
{% endmacro %}
