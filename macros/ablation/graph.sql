{# A study's steps, for dbt and for Python alike. A step is `macro(*reads, study)`, and a study has it if `needed`. One that is
   `stored` is the model assay_NAME in dbt, and a temporary table in Python; the others are read in place. A step that a study
   lacks is passed as none.

   Three inputs come from outside: `table`, `holdout_table` and `results`. #}
{% macro _study_graph(study) %}
    {% set ablation = study.ablation or {} %}
    {% set kind = ablation.get('holdout_kind') %}
    {% set scored = ablation and study.is_scored %}
    {% set decides = scored and ablation.variants | selectattr('decides') | list %}
    {% set on_scores = ['scores', 'versions', 'holdout'] %}
    {% set inline, stored = false, true %}
    {% set steps = [
        ['rollups', '_table_rollup', ['table'], stored, study.rollup],
        ['worst_strata', '_table_worst_strata', ['rollups'], stored, study.rollup],

        ['rows', '_keyed_table', ['table'], inline, true],
        ['holdout_rows', '_keyed', ['holdout_table'], inline, kind == 'table'],
        ['table_faults', '_table_faults', ['rows', 'holdout_rows'], stored, ablation and study.get('fails_apart')],
        ['held_out', '_held_out', ['rows'], stored, kind in ['share', 'latest', 'folds']],
        ['training', '_training_side', ['rows', 'held_out'], inline, true],
        ['holdout', '_holdout_side', ['rows', 'held_out', 'holdout_rows'], inline, kind],
        ['other_holdouts', '_training_folds', ['training'], inline, kind == 'share'],
        ['twins', '_twin_counts', ['training', 'holdout', 'held_out'], inline, kind],
        ['checks', '_study_checks', ['training', 'holdout'], stored, study.checks],

        ['pool', '_ablation_pool', ['training', 'holdout'], stored, ablation],
        ['flags', '_ablation_flags', ['training'], stored, ablation],
        ['holdout_flags', '_holdout_flags', ['holdout'], stored, kind and kind != 'folds' and ablation.repairs],
        ['versions', '_ablation_versions', ['pool', 'flags'], stored, ablation],
        ['plan_id', '_plan_id', ['training', 'holdout', 'held_out', 'versions'], stored, ablation],
        ['plan', '_ablation_plan', ['versions'], stored, ablation],
        ['removals', '_ablation_removals', ['pool', 'flags', 'versions'], stored, ablation],
        ['failures', '_injected_failures', ['training', 'removals'], inline, ablation and ablation.injects],

        ['scores', '_ablation_scores', ['results', 'versions', 'plan_id', 'holdout', 'held_out'], stored, scored],
        ['contrasts', '_study_contrasts', on_scores, stored, scored],
        ['variant_effects', '_study_effects', ['contrasts', 'versions'], stored, scored],
        ['stratum_effects', '_study_stratum_effects', ['contrasts', 'versions'], stored, scored and kind],
        ['slice_rows', '_study_slice_rows', on_scores, stored, scored and ablation.slices],
        ['slice_effects', '_study_slice_effects', on_scores + ['slice_rows'], stored, scored and ablation.slices],
        ['score_rollups', '_ablation_rollups', on_scores, stored, scored and kind],
        ['score_worst_strata', '_ablation_worst_strata', ['score_rollups'], stored, scored and kind],
        ['shapley', '_ablation_shapley', on_scores, stored, scored and ablation.shapley],
        ['thresholds', '_ablation_thresholds', on_scores + ['failures'], stored, scored and ablation.injects and ablation.tolerance],

        ['choices', '_study_choices', ['variant_effects', 'stratum_effects', 'slice_effects', 'versions'], stored, decides],
        ['trials', '_ablation_trials', on_scores + ['choices'], stored, decides],
        ['decisions', '_ablation_decisions', ['choices', 'trials'], stored, decides],
        ['final_versions', '_final_versions', ['versions', 'flags', 'decisions', 'trials'], stored, decides],
        ['recommended', '_recommended_effects', ['scores', 'final_versions', 'holdout'], stored, decides],
        ['fills', '_recipe_fills', ['training', 'flags', 'decisions'], stored, decides and ablation.repairs],
        ['effects', '_listed_effects', ['variant_effects', 'recommended'], stored, scored],
        ['evaluations', '_listed_evaluations', on_scores + ['final_versions'], stored, scored],
    ] %}
    {% set graph = {} %}
    {% for name, macro, reads, is_stored, needed in steps %}
        {% do graph.update({name: {'macro': macro, 'reads': reads, 'stored': is_stored, 'needed': true if needed else false,
            'runs_checks': name in ['checks', 'flags', 'holdout_flags', 'failures']}}) %}
    {% endfor %}
    {% do return(graph) %}
{% endmacro %}


{# The steps that settle which rows a hook trains on. Under dbt, Python takes them as dbt built them. #}
{% macro _chosen_row_steps() %}
    {% do return(['held_out', 'pool', 'flags', 'holdout_flags', 'versions', 'plan_id']) %}
{% endmacro %}


{# A step's relation as a public macro takes it: with the types of the table's columns, where they are known. #}
{% macro _typed(relation, study, is_holdout=false) %}
    {% set types = study.holdout_types if is_holdout and study.ablation.holdout_kind == 'table' else study.column_types %}
    {% do return({'sql': relation, 'column_types': types} if types else relation) %}
{% endmacro %}
