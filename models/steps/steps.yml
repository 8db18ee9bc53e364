version: 2

# Working tables. Their columns may change between releases.
models:
  - name: assay_held_out
    description: The rows set aside by each study that draws its holdout.
    columns:
      - &study {name: study, description: The study's name in the var assay_studies.}
      - &row {name: assay_row, description: The row's key as text.}
      - &fold {name: fold, description: "The fold, from 1, or NULL in a study without folds."}

  - name: assay_pool
    description: The training rows, from which the controls draw. Their keys have been checked.
    columns:
      - *study
      - *row
      - &number {name: assay_number, description: "The key as a number, on which draws depend."}
      - {name: assay_stratum, description: The number of the row's stratum in the control.}

  - name: assay_flags
    description: The training rows that each variant is about.
    columns:
      - *study
      - &version {name: version, description: The version's name.}
      - *row
      - *number

  - name: assay_holdout_flags
    description: The holdout's rows that each repair changes.
    columns: [*study, *version, *row, *number]

  - name: assay_versions
    description: The plan, with the variants that were left out and the way that each version is drawn and compared.
    columns: &versions
      - *study
      - {name: place, description: The version's place in the plan.}
      - *version
      - {name: kind, description: &planned As in assay_plan.}
      - {name: description, description: *planned}
      - {name: n_removed, description: *planned}
      - {name: share_removed, description: *planned}
      - {name: evaluations, description: *planned}
      - {name: strategy, description: *planned}
      - {name: check_name, description: *planned}
      - {name: series, description: *planned}
      - {name: setting, description: *planned}
      - {name: n_corrupted, description: *planned}
      - {name: note, description: Why a variant is left out. NULL for the rest.}
      - {name: signature, description: Equal for versions that remove the same rows.}
      - {name: scored_as, description: The version whose evaluations it uses.}
      - {name: tested, description: The version whose score minus the control's is the effect.}
      - {name: control, description: *planned}
      - {name: reference, description: The fixed version against which training noise is measured.}
      - {name: flagged, description: The version in assay_flags whose rows it removes.}
      - {name: n_drawn, description: How many random rows it draws.}
      - {name: drawn_without, description: The version in assay_flags whose rows it never draws.}
      - {name: mix_of, description: The version in assay_flags whose mix of strata it copies.}
      - {name: action, description: "What it does to its rows: `remove`, `corrupt` or `repair`."}
      - {name: n_repaired, description: *planned}
      - {name: decides, description: The check for which it is a possible action.}
      - {name: chance_from, description: "For a repair, the control that removes as many rows as it repairs."}

  - name: assay_hook_inputs
    description: >
      A view of the tables that the hooks need, on DuckDB. Each is a column of structs named `rows_1`,
      `rows_2` and so on.
    columns:
      - {name: holds, description: The name of the one column that this row fills.}
      - {name: studies, description: The studies as YAML.}

  - name: assay_hook_results
    description: What each study's `evaluate` returned, on DuckDB.
    config:
      # A Python model cannot read a var, and YAML cannot call a macro: this is `calls_hook` of _project_study.
      enabled: >-
        {{ (target.type == 'duckdb' and (var('assay_studies', none) or {}).values() | selectattr('ablation')
            | map(attribute='ablation') | selectattr('evaluate') | rejectattr('results') | list != []) | as_bool }}
    columns:
      - *study
      - {name: plan_id, description: *planned}
      - *version
      - &repeat {name: repeat, description: "The repeat, from 0."}
      - *fold
      - &metric {name: metric, description: The metric's name.}
      - &scored {name: assay_row, description: The holdout row's key as text. NULL in a score for the whole table.}
      - &value {name: value, description: "The score, or a prediction."}
      - &label {name: label, description: A predicted class.}
      - &fault {name: fault, description: "What is wrong with the study, in a row of its own. Later models leave that study out."}

  - name: assay_scores
    description: Each study's results, once they are known to be complete and for the current plan, or else with a `fault`.
    columns: [*study, *version, *repeat, *fold, *metric, *scored, *value, *label, *fault]

  - name: assay_table_faults
    description: Where there are several ablations, those whose rows cannot be planned, as for a repeated key.
    columns: [*study, *fault]

  - name: assay_sound_tables
    description: Fails with the messages of assay_table_faults. Nothing reads it, so its failure stops no study.
    columns: &sound
      - *study
      - {name: is_sound, description: Always true.}
      - {name: built_at, description: When the study last had no such fault.}

  - name: assay_sound_results
    description: The same for the faults in assay_scores.
    columns: *sound

  - name: assay_contrasts
    description: The sums over the scores from which the effects are tested, for each variant, metric and cell.

  - name: assay_slice_rows
    description: The holdout rows of each slice that the search found.

  - name: assay_variant_effects
    description: assay_effects without the version `recommended`.

  - name: assay_choices
    description: assay_decisions as each check's own variants give it, before the actions are trained together.

  - name: assay_trials
    description: Whether each chosen action still gains when it is added to the others.
    columns:
      - *study
      - *version
      - {name: adds, description: The variant whose action it adds.}
      - {name: check_name, description: The check of that variant.}
      - {name: gain, description: "What that gains in the primary metric, positive for the better."}
      - {name: delta, description: "The same change, in the metric's own sign."}
      - {name: low, description: The lower end of its 95% interval.}
      - {name: high, description: The upper end of its 95% interval.}
      - {name: is_kept, description: Whether the action stays.}

  - name: assay_final_versions
    description: assay_versions and the version `recommended`.
    columns: *versions
