{# The names of metrics whose direction is certain, in lower case and without separators, each with whether higher is better.
   A name counts only as a whole: `fpr_at_recall` and `score` say nothing. #}
{% macro _known_directions() %}
    {% set gains = ('accuracy acc balancedaccuracy top1accuracy top5accuracy topkaccuracy correct iscorrect exactmatch precision recall '
        ~ 'sensitivity specificity tpr tnr ppv npv f1 f2 fbeta auc rocauc aucroc auroc prauc aucpr auprc averageprecision mcc '
        ~ 'matthewscorrcoef kappa cohenkappa jaccard iou dice r2 rsquared explainedvariance ndcg mrr bleu loglikelihood '
        ~ 'accnorm ok passed passrate success successrate succeeded solved ontime').split() %}
    {% set negated = ('logloss brier mae mse rmse mape absoluteerror squarederror rootmeansquarederror medianabsoluteerror '
        ~ 'absolutepercentageerror squaredlogerror rootmeansquaredlogerror poissondeviance gammadeviance maxerror').split() %}
    {% set losses = ('loss crossentropy binarycrossentropy categoricalcrossentropy crossentropyloss bce nll negloglikelihood '
        ~ 'negativeloglikelihood brierscoreloss hingeloss hammingloss zerooneloss pinballloss abserror msle rmsle smape wape mase '
        ~ 'errorrate fpr fnr falsepositiverate falsenegativerate ece calibrationerror perplexity deviance wer cer crps '
        ~ 'failed failure failurerate wrong incorrect').split() %}
    {% set known = dict(dict.fromkeys(gains, true), **dict.fromkeys(negated + losses, false)) %}
    {% for name in negated %}
        {% do known.update({'neg' ~ name: true}) %}
        {% if name.endswith(('error', 'deviance')) and not name.startswith(('root', 'median', 'max')) %}
            {% do known.update({'negmean' ~ name: true}) %}
        {% endif %}
    {% endfor %}
    {% do return(known) %}
{% endmacro %}


{# What may stand around a known name without changing its direction, as in `valLoss` and `f1_macro`. #}
{% macro _metric_affixes() %}
    {% do return({
        'separators': '[-_ ./:]',
        'before': '^(validation|valid|val|test|eval|holdout|oof|cv|mean|avg|macro|micro|weighted)+',
        'after': '(score|mean|macro|micro|weighted|ovr|ovo)+$'}) %}
{% endmacro %}


{# Whether higher is better for a metric of this name, or none where the name does not settle it. #}
{% macro _known_direction(name) %}
    {% set pattern = assay._metric_affixes() %}
    {% set core = modules.re.sub(pattern.before ~ '|' ~ pattern.after, '', modules.re.sub(pattern.separators, '', name | lower)) %}
    {% do return(assay._known_directions().get(core)) %}
{% endmacro %}


{# For the metric in the column `metric`: 1 where higher is better, -1 where lower is, and NULL where that is not known.
   What the study states of a metric comes first, then the metrics that assay computes, then one boolean for all, then a known name. #}
{% macro _direction(study) -%}
    {%- set higher = study.ablation.higher_is_better -%}
    {%- if higher is boolean and not study.ablation.metrics -%}
        {%- do return('1' if higher else '(-1)') -%}
    {%- endif -%}
    {%- set stated = {} -%}
    {%- for metric in study.ablation.metrics -%}
        {%- do stated.update({metric.name: assay._performance_metrics()[metric.measure].higher_is_better == (metric.sign > 0)}) -%}
    {%- endfor -%}
    {%- do stated.update(higher if higher is mapping else {}) -%}
    {%- set pattern = assay._metric_affixes() -%}
    case
        {%- for name, is_higher in stated.items() %}
        when metric = {{ assay._literal(name) }} then {{ 1 if is_higher else -1 }}
        {%- endfor %}
        {%- if higher is boolean %}
        else {{ 1 if higher else -1 }}
        {%- else %}
        when metric is not null then case regexp_replace(regexp_replace(
            replace(replace(replace(replace(replace(replace(lower(metric), '-', ''), '_', ''), ' ', ''), '.', ''), '/', ''), ':', ''),
            {{ assay._literal(pattern.before) }}, ''),
            {{ assay._literal(pattern.after) }}, '')
            {%- for line in assay._known_directions().items() | batch(3) %}
            {% for name, is_higher in line %}when '{{ name }}' then {{ 1 if is_higher else -1 }}{{ ' ' if not loop.last }}{% endfor %}
            {%- endfor %} end
        {%- endif %}
        end
{%- endmacro %}
