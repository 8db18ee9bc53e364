{# Every metric of `performance`, for its cells and for an ablation's row terms alike.

   A metric rests on a ratio: the weighted sum of `top` over that of `bottom`, which are SQL on a row of its `family`
   (see influences.sql). `point` turns that ratio, written RATIO, into the metric. A row's slope is the metric's derivative by the
   row's weight: `gain` * `residual` / (the sum of bottom). `least` and `most` are the values that the metric cannot pass.
   In a mean over classes, one row of the rarest class can move the metric by `leverage` times its share of the denominator. #}
{% macro _performance_formulas() %}
    {% set square = assay._power('assay_error', 2) %}
    {% set epsilon = '2.220446049250313e-16' %}
    {% set given = {
        'accuracy': {'family': 'classes', 'top': 'assay_hit'},
        'balanced_accuracy': {'family': 'classes', 'per_class': true, 'leverage': 1, 'top': 'assay_hit * assay_per_actual', 'bottom': 'assay_per_actual',
            'residual': '(assay_hit - assay_class_recall) * assay_per_actual'},
        'precision': {'family': 'classes', 'needs_positive': true, 'top': 'assay_is * assay_said', 'bottom': 'assay_said'},
        'recall': {'family': 'classes', 'needs_positive': true, 'top': 'assay_is * assay_said', 'bottom': 'assay_is'},
        'f1': {'family': 'classes', 'needs_positive': true, 'top': '2 * assay_is * assay_said', 'bottom': '(assay_is + assay_said)'},
        'macro_f1': {'family': 'classes', 'per_class': true, 'leverage': 2, 'top': '2 * assay_hit * assay_per_true',
            'bottom': '(assay_per_true + assay_per_said)',
            'residual': '(assay_hit - assay_true_f1) * assay_per_true + (assay_hit - assay_said_f1) * assay_per_said'},
        'auc': {'family': 'ranks', 'top': 'assay_beaten', 'bottom': 'assay_opposed', 'gain': '2'},
        'average_precision': {'family': 'ranks', 'top': 'assay_is * assay_precision', 'bottom': 'assay_is',
            'residual': 'assay_is * (assay_precision - RATIO + assay_lift) - assay_dilution'},
        'log_loss': {'family': 'chances', 'higher_is_better': false, 'most': none,
            'top': '-ln(least(greatest(assay_chance, ' ~ epsilon ~ '), 1 - ' ~ epsilon ~ '))'},
        'brier': {'family': 'chances', 'higher_is_better': false, 'top': '(1 - assay_chance) * (1 - assay_chance)'},
        'mae': {'family': 'numbers', 'higher_is_better': false, 'most': none, 'top': 'abs(assay_error)'},
        'rmse': {'family': 'numbers', 'higher_is_better': false, 'most': none, 'top': square,
            'point': 'sqrt(RATIO)', 'gain': 'coalesce(0.5e0 / nullif(sqrt(RATIO), 0), 0)'},
        'r2': {'family': 'numbers', 'least': none, 'top': square, 'bottom': 'assay_spread', 'point': '1 - RATIO', 'gain': '-1'},
    } %}
    {% set formulas = {} %}
    {% for name, own in given.items() %}
        {% set formula = {'name': name, 'higher_is_better': true, 'least': 0, 'most': 1, 'bottom': '1', 'point': 'RATIO', 'gain': '1',
            'per_class': false, 'leverage': 0, 'needs_positive': false, 'residual': own.top ~ ' - RATIO' ~ (' * ' ~ own.bottom if 'bottom' in own else '')} %}
        {% do formula.update(own) %}
        {% do formula.update({'estimator': 'tail_t' if none in [formula.least, formula.most] else 'wilson_corrected'}) %}
        {% do formulas.update({name: formula}) %}
    {% endfor %}
    {% do return(formulas) %}
{% endmacro %}


{# Each metric's direction, and what it is computed from: a predicted class, a chance of the positive class, or a number. #}
{% macro _performance_metrics() %}
    {% set reads = {'classes': 'class', 'ranks': 'chance', 'chances': 'chance', 'numbers': 'number'} %}
    {% set metrics = {} %}
    {% for name, formula in assay._performance_formulas().items() %}
        {% do metrics.update({name: {'higher_is_better': formula.higher_is_better, 'of': reads[formula.family]}}) %}
    {% endfor %}
    {% do return(metrics) %}
{% endmacro %}


{# The formulas of the metrics `names`, as a mapping from each family to its own. #}
{% macro _performance_families(names) %}
    {% set formulas = assay._performance_formulas() %}
    {% set families = {} %}
    {% for name in names | unique %}
        {% do families.setdefault(formulas[name].family, []).append(formulas[name]) %}
    {% endfor %}
    {% do return(families) %}
{% endmacro %}
