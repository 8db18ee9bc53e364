{# A study's `ablation`, validated, with its defaults and its variants. #}
{% macro _study_ablation(given, study) %}
    {% set place = study.place %}
    {% set repairs = study.checks | selectattr('repair', 'defined') | selectattr('repair') | list %}
    {% set defaults = {
        'evaluate': none, 'evaluate_version': none, 'pass_as': none, 'results': none,
        'target': none, 'metrics': none, 'weight': none, 'positive': none, 'threshold': 0.5,
        'metric': none, 'higher_is_better': none, 'tolerance': none,
        'holdout': none, 'control': 'size_matched', 'repeats': 5, 'max_repeats': none, 'seed': 0,
        'by': [], 'slices': none, 'min_n': 30, 'strategies': ['drop_each'] + (['repair_each'] if repairs else [])} %}
    {% set ablation = dict(defaults, **assay._known_keys(given, defaults, place, 'ablation')) %}
    {% if not study.key %}
        {% do assay._refuse(place, 'an ablation needs `key`, the column or columns that identify a row.') %}
    {% endif %}
    {% do ablation.update(assay._study_repeats(ablation.repeats, ablation.max_repeats, place)) %}
    {#- NumPy and scikit-learn take seeds under 2^32, and a hook gets seed + repeat. #}
    {% do assay._whole_number(ablation.seed, place, 'seed', most=2 ** 32 - ablation.repeats) %}
    {% do assay._whole_number(ablation.min_n, place, 'min_n') %}
    {% do assay._refuse_undeclared(ablation.by, study, 'ablation.by') %}
    {% if ablation.tolerance is not none %}
        {% do assay._number(ablation.tolerance, place, 'tolerance', above=0) %}
    {% endif %}
    {% if ablation.slices is not none and ablation.slices is not boolean %}
        {% do ablation.update(slices=assay._columns(ablation.slices, place, 'slices', least=1)) %}
    {% endif %}
    {% for name in ['by', 'slices', 'metrics', 'weight'] if ablation[name] and ablation.holdout is none %}
        {% do assay._refuse(place, '`' ~ name ~ '` is about the scores of held-out rows, so it needs a holdout, such as {share: 0.25}.') %}
    {% endfor %}
    {% do ablation.update(assay._study_holdout(ablation.holdout, place), control=assay._study_control(ablation.control, place)) %}
    {% do ablation.update(assay._study_scoring(ablation, place), slices=ablation.slices or none, shapley=none) %}
    {% do ablation.update(assay._strategies(ablation.strategies, dict(study, seed=ablation.seed))) %}
    {% if ablation.repairs and not ablation.target %}
        {% do assay._refuse(place, 'a study with repairs needs `target`, so that the repairs never change what the holdout is scored against.') %}
    {% endif %}
    {% for variant in ablation.variants if variant.repair and variant.repair.column | lower in study.key | map('lower') %}
        {% do assay._refuse(place, variant.version ~ ' would change the key ' ~ assay._shown(variant.repair.column) ~ '. Remove that repair.') %}
    {% endfor %}
    {% do return(ablation) %}
{% endmacro %}


{# `repeats` as a number, which with `auto` is the most that a version gets. #}
{% macro _study_repeats(repeats, most, place) %}
    {% if repeats == 'auto' %}
        {% do return({'auto': true, 'repeats': assay._whole_number(20 if most is none else most, place, 'max_repeats', least=3, most=1000)}) %}
    {% elif most is not none %}
        {% do assay._refuse(place, '`max_repeats` goes with `repeats: auto`. Remove it, or set that.') %}
    {% endif %}
    {% do return({'auto': false, 'repeats': assay._whole_number(repeats, place, 'repeats, unless it is auto,' if repeats is string else 'repeats', 1, 1000)}) %}
{% endmacro %}


{# `holdout_kind` (share, latest, folds, table or none) and the number of `folds`. #}
{% macro _study_holdout(holdout, place) %}
    {% if holdout is none %}
        {% do return({'holdout_kind': none, 'folds': none}) %}
    {% endif %}
    {% set drawn, named = ['share', 'folds', 'by', 'bins', 'group', 'order_by'], ['table', 'model', 'package', 'source', 'version'] %}
    {% do assay._known_keys(holdout, drawn + named, place, 'holdout') %}
    {% if holdout and not holdout | select('in', drawn) | list %}
        {% do return({'holdout_kind': 'table', 'folds': none}) %}
    {% endif %}
    {% do assay._strata(holdout.get('by'), place, 'holdout.by') %}
    {% if 'folds' in holdout %}
        {% do assay._known_keys(holdout, ['folds', 'by', 'bins', 'group'], place, 'a holdout of folds') %}
        {% do return({'holdout_kind': 'folds', 'folds': assay._whole_number(holdout.folds, place, 'holdout.folds', least=2, most=100)}) %}
    {% endif %}
    {% do assay._known_keys(holdout, drawn, place, 'a holdout that is drawn', required=['share']) %}
    {% do assay._number(holdout.share, place, 'holdout.share', above=0, below=1) %}
    {% do return({'holdout_kind': 'latest' if holdout.get('order_by') else 'share', 'folds': none}) %}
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
