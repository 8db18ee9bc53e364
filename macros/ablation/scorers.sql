{# The metric of `performance` that the ready-made evaluator's scorer `name` is computed by, as {name, measure, sign}.
   None for a scorer that the evaluator computes itself: one that is a mean over rows, or one that `performance` lacks. #}
{% macro _scorer_measure(name) %}
    {% set others = {'roc_auc': ('auc', 1), 'f1_macro': ('macro_f1', 1), 'neg_root_mean_squared_error': ('rmse', -1)} %}
    {% if name in others %}
        {% do return({'name': name, 'measure': others[name][0], 'sign': others[name][1]}) %}
    {% endif %}
    {% set is_measured = name in assay._performance_metrics() and name not in ['accuracy', 'log_loss'] %}
    {% do return({'name': name, 'measure': name, 'sign': 1} if is_measured else none) %}
{% endmacro %}
