{# Steps of the graph that only hand their inputs on, in the form that another macro takes them. #}

{# The one pass over the scores from which both tables of effects are made. #}
{% macro _study_contrasts(scores, versions, holdout, study) -%}
{{ assay._contrasts(scores, versions, holdout, study, true if holdout else none) }}
{%- endmacro %}


{% macro _study_effects(contrasts, versions, study) -%}
{{ assay._ablation_effects(none, versions, none, study, contrasts=contrasts) }}
{%- endmacro %}


{% macro _study_stratum_effects(contrasts, versions, study) -%}
{{ assay._ablation_stratum_effects(none, versions, none, study, contrasts=contrasts) }}
{%- endmacro %}


{% macro _study_slice_rows(scores, versions, holdout, study) -%}
{{ assay._ablation_slice_rows(scores, versions, assay._typed(holdout, study, true), study) }}
{%- endmacro %}


{% macro _study_slice_effects(scores, versions, holdout, slice_rows, study) -%}
{{ assay._ablation_slice_effects(scores, versions, assay._typed(holdout, study, true), study, slice_rows) }}
{%- endmacro %}


{% macro _study_choices(effects, stratum_effects, slice_effects, versions, study) -%}
{{ assay._ablation_choices(effects, [stratum_effects, slice_effects] | select | list, versions, study) }}
{%- endmacro %}
