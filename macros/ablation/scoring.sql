{# What an ablation is scored on: `target`, `metrics` as a list of {name, measure, sign}, `metric` and `higher_is_better`.
   The ready-made evaluator brings its own target and metrics. #}
{% macro _study_scoring(ablation, place) %}
    {% set ready_made = ablation.evaluate.get('sklearn') if ablation.evaluate is mapping else none %}
    {% set ready_made = ready_made if ready_made is mapping else {} %}
    {% set target = ablation.target if ablation.target is not none else ready_made.get('target') %}
    {% for argument, name in [('target', target), ('weight', ablation.weight), ('metric', ablation.metric)] if name is not none %}
        {% do assay._name(name, place, argument) %}
    {% endfor %}
    {% if ready_made.get('target') and ready_made.target != target %}
        {% do assay._refuse(place, 'the target is ' ~ assay._shown(target) ~ ', but the evaluator predicts ' ~ assay._shown(ready_made.target) ~ '. Name one.') %}
    {% elif ready_made and ablation.metrics %}
        {% do assay._refuse(place, 'the ready-made evaluator takes its metrics as `scoring`. Move `metrics` there.') %}
    {% endif %}
    {% do assay._number(ablation.threshold, place, 'threshold') %}

    {% set metrics = assay._study_metrics(ablation.metrics, place) %}
    {% if metrics and target is none %}
        {% do assay._refuse(place, '`metrics` compares predictions with a column. Name it as `target`.') %}
    {% endif %}
    {% set metric = ablation.metric or (metrics[0].name if metrics else none) %}
    {% set scoring = ready_made.get('scoring') or [] %}
    {% set scoring = [scoring] if scoring is string else scoring %}
    {% for name in scoring %}
        {% set scorer = scoring[name] if scoring is mapping else name %}
        {% set measured = assay._scorer_measure(scorer) if scorer is string else none %}
        {% do metrics.append(dict(measured, name=name)) if measured %}
    {% endfor %}
    {% do return({'target': target, 'metrics': metrics, 'metric': metric,
        'higher_is_better': assay._study_directions(ablation.higher_is_better, metric, place)}) %}
{% endmacro %}


{# A hook may state a metric in full, to give it another name or sign than `performance` does. #}
{% macro _study_metrics(given, place) %}
    {% set metrics = [] %}
    {% for metric in ([] if given is none else [given] if given is string else assay._list(given, place, 'metrics')) %}
        {% set metric = metric if metric is mapping else {'name': metric, 'measure': metric, 'sign': 1} %}
        {% do assay._one_of(metric.get('measure'), assay._performance_metrics(), place, 'each of metrics') %}
        {% do metrics.append(metric) if metric not in metrics %}
    {% endfor %}
    {% do return(metrics) %}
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
