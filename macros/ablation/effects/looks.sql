{# The numbers of repeats at which a variant can be found to help or hurt. A fixed plan has one. With `auto` they double from five. #}
{% macro _looks(study) %}
    {% set most = study.ablation.repeats %}
    {% set early = [5, 10, 20, 40, 80, 160, 320, 640] if study.ablation.auto else [] %}
    {% do return(early | select('lt', most) | list + [most]) %}
{% endmacro %}


{# The share of the 5% that is spent on the look at the number in the column `repeats`. The shares add up to one, so by
   Bonferroni's rule looking again does not raise the error rate. The holdout's noise is the same at every look and gives no second
   chance, so a share counts only to the power of the part of the variance that comes from repeats. #}
{% macro _look_share(study) %}
    {% set early = assay._looks(study) | length - 1 %}
    {% set share = assay._double('case when repeats >= ' ~ study.ablation.repeats ~ ' then 0.6e0 else 0.4e0 / ' ~ early ~ ' end') %}
    {% do return('power(' ~ share ~ ',\n                    coalesce(repeat_variance / nullif(repeat_variance + holdout_variance, 0), 1))' if early else '1') %}
{% endmacro %}
