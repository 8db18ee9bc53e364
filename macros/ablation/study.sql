{# A study's mapping, validated, with every default filled in. Where its tables are is left as given. #}
{% macro _study(settings, name=none) %}
    {% set place = 'study' ~ (' ' ~ assay._shown(name) if name else '') %}
    {% do assay._known_keys(settings, ['table', 'model', 'package', 'source', 'key', 'checks', 'strata', 'rollup', 'ablation'], place, 'the study') %}
    {% set study = dict(settings,
        name=name,
        place=place,
        key=assay._columns(settings.get('key'), place, 'key'),
        checks=assay._checks(settings.checks, place) if settings.get('checks') not in [none, []] else [],
        strata=settings.get('strata'),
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


{% macro _study_rollup(given, study) %}
    {% set defaults = {'rates': [], 'means': [], 'by': [], 'unit': none, 'confidence': 0.95, 'sets': none, 'min_n': 30, 'higher_is_better': true} %}
    {% set rollup = dict(defaults, **assay._known_keys(given, defaults, study.place, 'rollup')) %}
    {% do assay._refuse_undeclared(rollup.by, study, 'rollup.by') %}
    {% do assay._whole_number(rollup.min_n, study.place, 'rollup.min_n') %}
    {% do assay._boolean(rollup.higher_is_better, study.place, 'rollup.higher_is_better') %}
    {% do return(rollup) %}
{% endmacro %}


{% macro _study_ablation(given, study) %}
    {% set place = study.place %}
    {% set defaults = {
        'evaluate': none, 'evaluate_version': none, 'pass_as': none, 'results': none,
        'metric': none, 'higher_is_better': none, 'tolerance': none,
        'holdout': none, 'control': 'size_matched', 'repeats': 5, 'seed': 0,
        'by': [], 'min_n': 30, 'strategies': ['drop_each']} %}
    {% set ablation = dict(defaults, **assay._known_keys(given, defaults, place, 'ablation')) %}
    {% if not study.key %}
        {% do assay._refuse(place, 'an ablation needs `key`, the column or columns that identify a row.') %}
    {% endif %}
    {% do assay._whole_number(ablation.repeats, place, 'repeats', least=1, most=1000) %}
    {#- NumPy and scikit-learn take seeds under 2^32, and a hook gets seed + repeat. #}
    {% do assay._whole_number(ablation.seed, place, 'seed', most=2 ** 32 - ablation.repeats) %}
    {% do assay._whole_number(ablation.min_n, place, 'min_n') %}
    {% do assay._refuse_undeclared(ablation.by, study, 'ablation.by') %}
    {% if ablation.metric is not none %}
        {% do assay._name(ablation.metric, place, 'metric') %}
    {% endif %}
    {% if ablation.tolerance is not none %}
        {% do assay._number(ablation.tolerance, place, 'tolerance', above=0) %}
    {% endif %}
    {% if ablation.by and ablation.holdout is none %}
        {% do assay._refuse(place, '`by` rolls up the scores of held-out rows, so it needs a holdout, such as {share: 0.25}.') %}
    {% endif %}
    {% do ablation.update(
        holdout=assay._study_holdout(ablation.holdout, place),
        control=assay._study_control(ablation.control, place),
        higher_is_better=assay._study_directions(ablation.higher_is_better, ablation.metric, place)) %}
    {% do ablation.update(target=none, weight=none, positive=none, threshold=0.5, metrics=[], auto=false, folds=none, slices=none,
        holdout_kind=none if not ablation.holdout else 'share' if 'share' in ablation.holdout else 'table') %}
    {% do ablation.update(assay._strategies(ablation.strategies, study, ablation.seed)) %}
    {% if ablation.tolerance is not none and not ablation.injects %}
        {% do assay._refuse(place, '`tolerance` turns the harm of injected faults into thresholds. Add an inject strategy, or remove it.') %}
    {% endif %}
    {% do return(ablation) %}
{% endmacro %}


{% macro _refuse_undeclared(by, study, argument) %}
    {% set declared = assay._declared_strata(study.strata, study.place) %}
    {% for stratum in assay._strata(by, study.place, argument) if declared and stratum.name not in declared %}
        {% do assay._refuse(study.place, argument ~ ' names ' ~ assay._shown(stratum.name) ~ ', which strata does not declare. '
            ~ 'Add {name: ' ~ stratum.name ~ '} there, or use a declared key. ' ~ assay._choices(stratum.name, declared)) %}
    {% endfor %}
{% endmacro %}


{% macro _study_holdout(holdout, place) %}
    {% if holdout is none %}
        {% do return(none) %}
    {% endif %}
    {% set drawn, named = ['share', 'by', 'bins', 'group'], ['table', 'model', 'package', 'source'] %}
    {% do assay._known_keys(holdout, drawn + named, place, 'holdout') %}
    {% if not holdout or holdout | select('in', drawn) | list %}
        {% do assay._known_keys(holdout, drawn, place, 'a holdout that is drawn', required=['share']) %}
        {% do assay._number(holdout.share, place, 'holdout.share', above=0, below=1) %}
        {% do assay._strata(holdout.get('by'), place, 'holdout.by') %}
    {% endif %}
    {% do return(holdout) %}
{% endmacro %}


{# {kind, by}, where the kind is size_matched, stratified, matched or none. #}
{% macro _study_control(control, place) %}
    {% if control in [none, 'none', 'size_matched'] %}
        {% do return({'kind': control or 'none', 'by': []}) %}
    {% elif control is not mapping or control | length != 1 %}
        {% do assay._refuse(place, 'control must be size_matched, {stratified: [columns]}, {matched: [columns]} or none, not '
            ~ assay._shown(control) ~ '.') %}
    {% endif %}
    {% set kind = assay._known_keys(control, ['stratified', 'matched'], place, 'control') | first %}
    {% if not assay._strata(control[kind], place, 'control.' ~ kind) %}
        {% do assay._refuse(place, 'a ' ~ kind ~ ' control needs at least one column. With none, use size_matched.') %}
    {% endif %}
    {% do return({'kind': kind, 'by': control[kind]}) %}
{% endmacro %}


{# None, one boolean for every metric, or a mapping by metric. A boolean beside a named metric speaks for
   that one alone: an error and an accuracy from one hook must not share a direction by accident. #}
{% macro _study_directions(higher_is_better, metric, place) %}
    {% if higher_is_better is none %}
        {% do return(none) %}
    {% elif higher_is_better is not mapping %}
        {% do assay._boolean(higher_is_better, place, 'higher_is_better') %}
        {% do return(higher_is_better if metric is none else {metric: higher_is_better}) %}
    {% endif %}
    {% for name, higher in higher_is_better.items() %}
        {% do assay._boolean(higher, place, 'higher_is_better for ' ~ assay._shown(assay._name(name, place, 'each key of higher_is_better'))) %}
    {% endfor %}
    {% if not higher_is_better or (metric is not none and metric not in higher_is_better) %}
        {% do assay._refuse(place, 'higher_is_better must say true or false for the metric ' ~ assay._shown(metric) ~ '.') %}
    {% endif %}
    {% do return(higher_is_better) %}
{% endmacro %}
