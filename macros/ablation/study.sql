{# A study's mapping, validated, with every default filled in. Where its tables are is left as given.
   Whoever opens them fills in the types of their columns. #}
{% macro _study(settings, name=none) %}
    {% set place = 'study' ~ (' ' ~ assay._shown(name) if name else '') %}
    {% do assay._known_keys(settings, assay._study_keys(), place, 'the study') %}
    {% set study = dict(settings,
        name=name,
        place=place,
        key=assay._columns(settings.get('key'), place, 'key'),
        checks=assay._checks(settings.checks, place) if settings.get('checks') not in [none, []] else [],
        strata=settings.get('strata'),
        column_types=none,
        holdout_types=none,
        is_scored=true,
        rollup=none,
        ablation=none) %}
    {% do assay._declared_strata(study.strata, place) %}
    {% if settings.get('rollup') is not none %}
        {% do study.update(rollup=assay._study_rollup(settings.rollup, study)) %}
    {% endif %}
    {% if settings.get('ablation') is not none %}
        {% do study.update(ablation=assay._study_ablation(settings.ablation, study)) %}
    {% endif %}
    {% do return(study) %}
{% endmacro %}


{% macro _study_keys() %}
    {% do return(['table', 'model', 'package', 'version', 'source', 'key', 'checks', 'strata', 'rollup', 'ablation']) %}
{% endmacro %}


{% macro _study_rollup(given, study) %}
    {% set defaults = {'rates': [], 'means': [], 'by': [], 'unit': none, 'confidence': 0.95, 'sets': none, 'min_n': 30, 'higher_is_better': none} %}
    {% set rollup = dict(defaults, **assay._known_keys(given, defaults, study.place, 'rollup')) %}
    {% do assay._refuse_undeclared(rollup.by, study, 'rollup.by') %}
    {% do assay._whole_number(rollup.min_n, study.place, 'rollup.min_n') %}
    {% if rollup.higher_is_better is mapping %}
        {% set metrics = assay._rollup_metrics(rollup.rates, rollup.means, study.place) | map(attribute='name') | list %}
        {% do assay._known_keys(rollup.higher_is_better, metrics, study.place, 'rollup.higher_is_better') %}
    {% elif rollup.higher_is_better is not none %}
        {% do assay._boolean(rollup.higher_is_better, study.place, 'rollup.higher_is_better') %}
    {% endif %}
    {% do return(rollup) %}
{% endmacro %}


{% macro _refuse_undeclared(by, study, argument) %}
    {% set declared = assay._declared_strata(study.strata, study.place) %}
    {% for stratum in assay._strata(by, study.place, argument) if declared and stratum.name not in declared %}
        {% do assay._refuse(study.place, argument ~ ' names ' ~ assay._shown(stratum.name) ~ ', which strata does not declare. '
            ~ 'Add {name: ' ~ stratum.name ~ '} there, or use a declared key. ' ~ assay._choices(stratum.name, declared)) %}
    {% endfor %}
{% endmacro %}
