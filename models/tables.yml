version: 2

models:
  - name: assay_checks
    description: How many rows fail each check. One row per study, part, check and cell. Filter on one grain before adding up.
    columns:
      - &study {name: study, description: The study's name in the var assay_studies.}
      - {name: part, description: "`training` or `holdout`, or `all` where the study has no holdout, or has folds."}
      - {name: check_name, description: The check's name.}
      - {name: grain, description: "`overall`, or the keys that make the cell: those of `ablation.by`, or else of `rollup.by`."}
      - {name: stratum, description: "The cell, such as `origin=EWR`, or `overall`."}
      - {name: n, description: The rows checked.}
      - {name: failed, description: The rows that fail the check.}
      - {name: missing, description: "The rows whose value is missing or whose result is unknown. They fail, unless the check has `missing: pass`."}
      - {name: only_failed, description: The rows that fail this check and no other.}
      - {name: point, description: The share of rows that fail.}
      - {name: low, description: The lower limit of the share's 95% Wilson interval.}
      - {name: high, description: The upper limit of that interval.}
      - {name: status, description: "`pass`, `warn` or `error`, by the check's thresholds."}
      - &built_at {name: built_at, description: "When the run of dbt that made the row began, in UTC."}

  - name: assay_rollups
    description: >
      Rates and means of a table's own columns, with their intervals. One row per study, metric and cell. Filter
      on one grain before adding up. After `stratum` comes a text column for each key in any study's `rollup.by`.
      It is NULL where the key is rolled up or is another study's, and `(unset)` where the value is missing.
    columns:
      - *study
      - &metric {name: metric, description: The metric's name.}
      - &estimator {name: estimator, description: "The interval's method: `wilson`, `wilson_clustered`, `wilson_corrected`, `skew_t` or `tail_t`."}
      - &grain {name: grain, description: "The keys that make the cell, such as `origin, carrier`, or `overall`."}
      - &stratum {name: stratum, description: "The cell, such as `origin=EWR, carrier=UA`, or `overall`."}
      - &n {name: n, description: The cell's rows that have the metric.}
      - &k {name: k, description: A rate's successes. NULL for a mean.}
      - &point {name: point, description: The rate or mean. NULL for an empty cell.}
      - &cell_low {name: low, description: The interval's lower limit.}
      - &cell_high {name: high, description: The interval's upper limit.}
      - &effective_n {name: effective_n, description: The number of independent rows that the interval rests on.}
      - &standard_error {name: standard_error, description: A mean's standard error. NULL for a rate.}
      - &skewness {name: skewness, description: The skewness of a mean's values. NULL for a rate.}
      - &confidence {name: confidence_level, description: "The interval's level, such as 0.95."}
      - *built_at

  - name: assay_worst_strata
    description: >
      The cells of assay_rollups, with the worst of each metric and grain marked. It has the same key
      columns, and leaves out the overall cell where there are others.
    columns:
      - *study
      - *metric
      - *estimator
      - *grain
      - *stratum
      - *n
      - *k
      - *point
      - &widened_low {name: low, description: The interval's lower limit. The worst cell's is widened for having been picked.}
      - &widened_high {name: high, description: "The interval's upper limit, widened likewise."}
      - *effective_n
      - *confidence
      - &role {name: role, description: "`worst`, `eligible`, or `excluded` where n is under min_n. With no direction, `lowest` and `highest` in place of `worst`."}
      - &selected_from {name: selected_from, description: The number of cells that competed.}
      - *built_at

  - name: assay_score_rollups
    description: >
      The scores of the holdout's rows, rolled up as in assay_rollups by the keys in `ablation.by`.
      One row per study, version, metric and cell.
    columns:
      - *study
      - &scored_version {name: version, description: The version of the training table whose model was scored.}
      - *metric
      - *estimator
      - *grain
      - *stratum
      - *n
      - &mean_k {name: k, description: "A rate's successes, averaged over repeats. NULL for a mean."}
      - *point
      - *cell_low
      - *cell_high
      - *effective_n
      - *standard_error
      - *skewness
      - *confidence
      - *built_at

  - name: assay_score_worst_strata
    description: The cells of assay_score_rollups, with the worst of each version, metric and grain marked as in assay_worst_strata.
    columns:
      - *study
      - *scored_version
      - *metric
      - *estimator
      - *grain
      - *stratum
      - *n
      - *mean_k
      - *point
      - *widened_low
      - *widened_high
      - *effective_n
      - *confidence
      - *role
      - *selected_from
      - *built_at

  - name: assay_plan
    description: The versions of the training table. One row per study and version.
    columns:
      - *study
      - {name: plan_id, description: Changes with the data and with the plan. Results must carry it.}
      - &version {name: version, description: "The version's name: `full`, a variant or a control."}
      - {name: kind, description: "`baseline`, `variant` or `control`."}
      - {name: description, description: What the version leaves out or changes.}
      - &n_removed {name: n_removed, description: The training rows that it removes.}
      - {name: share_removed, description: Their share of the training table.}
      - {name: evaluations, description: "How often it is trained: the repeats times any folds, at most so with `auto`, or 0 where `same_as` is set."}
      - {name: strategy, description: The strategy that made a variant.}
      - {name: check_name, description: "The check that a variant is about, if it is about one."}
      - &series {name: series, description: The sweep or injection that the row belongs to.}
      - {name: setting, description: "The variant's place on that curve, where it is a number."}
      - {name: n_corrupted, description: The rows that an injection corrupts.}
      - {name: control, description: The version that a variant is compared with.}
      - {name: same_as, description: "An earlier version with the same rows, whose results it shares."}
      - {name: n_repaired, description: The training rows that a repair changes.}
      - *built_at

  - name: assay_removals
    description: The training rows that each version removes, corrupts or repairs, in each repeat.
    columns:
      - *study
      - *version
      - &repeat {name: repeat, description: "The repeat, from 0."}
      - {name: row_key, description: "The row's key as text. The parts of a composite key are joined by `|`."}
      - *built_at

  - name: assay_evaluations
    description: The scores. One row per study, version, repeat and metric.
    columns:
      - *study
      - *version
      - *repeat
      - {name: seed, description: The study's seed plus the repeat.}
      - *metric
      - {name: value, description: "The score, or the mean over the holdout where each row is scored."}
      - *built_at

  - name: assay_effects
    description: >
      What each variant does to each metric, against a control that removes as many random rows. One row
      per study, variant and metric. Differences have the metric's own sign.
    columns: &effects
      - *study
      - &variant {name: variant, description: The variant's name.}
      - *metric
      - *n_removed
      - &mean {name: mean, description: The variant's mean score over the repeats.}
      - &sd {name: sd, description: The standard deviation of those scores.}
      - &delta_vs_full {name: delta_vs_full, description: The variant's mean score minus the full table's.}
      - &control_mean {name: control_mean, description: The control's mean score.}
      - &delta {name: delta, description: The mean score of `tested` minus that of `control`.}
      - &low {name: low, description: The lower limit of delta's 95% interval.}
      - &high {name: high, description: The upper limit of that interval.}
      - &p {name: p, description: "The p-value of delta, allowing for the spread between random draws."}
      - {name: p_adjusted, description: That p-value after Holm's adjustment across the variants.}
      - {name: verdict, description: "`helps`, `hurts`, `negligible`, `inconclusive` or `redundant`. Where it is NULL, `reason` says why."}
      - &paired_low {name: paired_low, description: The lower limit by the plain paired t-test.}
      - &paired_high {name: paired_high, description: The upper limit by that test.}
      - &paired_p {name: paired_p, description: "That test's p-value, which alone gives too many verdicts."}
      - &paired_p_adjusted {name: paired_p_adjusted, description: "The same after Holm's adjustment."}
      - &full_low {name: full_low, description: The lower limit of delta_vs_full's 95% interval.}
      - &full_high {name: full_high, description: The upper limit of that interval.}
      - &tested {name: tested, description: "The version under test: the variant, or `all` for drop_all_but_each."}
      - &control {name: control, description: The version that it is compared with.}
      - {name: repeats, description: The repeats on which the comparison rests.}
      - {name: beats_full, description: Whether the interval against the full table is wholly on the better side.}
      - {name: preference, description: "1 for a check's action or a sweep's setting that is to be preferred, and 2 and up for those tied with it."}
      - {name: settled_by, description: "What more of would settle an inconclusive result: `repeats` or `rows`."}
      - {name: needed, description: Roughly how many of those it would take.}
      - {name: reason, description: "That in words, or why there is no verdict."}
      - *built_at

  - name: assay_stratum_effects
    description: >
      assay_effects for each cell of the holdout, which shows a check that helps overall and hurts one
      stratum. It has rows for the studies that score each holdout row.
    columns:
      - *study
      - *variant
      - *metric
      - *grain
      - *stratum
      - {name: n, description: The holdout rows in the cell.}
      - *n_removed
      - *mean
      - *sd
      - *delta_vs_full
      - *control_mean
      - *delta
      - *low
      - *high
      - *p
      - {name: p_adjusted, description: That p-value after Holm's adjustment across the variants and the cells of at least min_n.}
      - {name: verdict, description: "As in assay_effects, and NULL where n is under min_n."}
      - *paired_low
      - *paired_high
      - *paired_p
      - *paired_p_adjusted
      - *full_low
      - *full_high
      - *tested
      - *control
      - *built_at

  - name: assay_slice_effects
    description: assay_stratum_effects for the slices that a search found, in studies with `slices`.
    columns:
      - *study
      - *variant
      - *metric
      - *grain
      - *stratum
      - {name: n, description: The holdout rows in the cell.}
      - *n_removed
      - *mean
      - *sd
      - *delta_vs_full
      - *control_mean
      - *delta
      - *low
      - *high
      - *p
      - {name: p_adjusted, description: That p-value after Holm's adjustment across the variants and the cells of at least min_n.}
      - {name: verdict, description: "As in assay_effects, and NULL where n is under min_n."}
      - *paired_low
      - *paired_high
      - *paired_p
      - *paired_p_adjusted
      - *full_low
      - *full_high
      - *tested
      - *control
      - {name: condition, description: SQL that selects the slice's rows.}
      - *built_at

  - name: assay_decisions
    description: What to do about each check. One row per study and check.
    columns:
      - *study
      - {name: check_name, description: The check's name.}
      - {name: action, description: "`remove`, `repair`, `keep` or `undecided`. The last two leave the data alone."}
      - {name: variant, description: The variant on which the decision rests.}
      - {name: delta, description: Its change to the primary metric against the full table.}
      - {name: low, description: The lower limit of that change's 95% interval.}
      - {name: high, description: The upper limit of that interval.}
      - {name: harms, description: "The cells and slices that the variant hurts, the worst first. NULL if there are none."}
      - {name: reason, description: "Why, and for an open result what would settle it."}
      - *built_at

  - name: assay_recommended
    description: >
      What all of a study's decisions gain together over the full table, with intervals that are widened for their having been
      chosen. One row per metric. There is none where nothing is to be done, or where several actions were not trained together.
    columns: *effects

  - name: assay_fills
    description: The value that each repair by median, mean or mode has learned, for a recipe.
    columns:
      - *study
      - *variant
      - {name: value, description: The value as text. NULL if no training row that passes has one.}
      - *built_at

  - name: assay_shapley
    description: Each check's part in the joint effect of the checks, for studies with the strategy `shapley`.
    columns:
      - *study
      - {name: check_name, description: The check's name.}
      - *metric
      - {name: value, description: "The check's Shapley value, in the metric's own sign."}
      - {name: low, description: The lower limit of its 95% interval.}
      - {name: high, description: The upper limit of that interval.}
      - {name: share, description: The value as a share of the joint effect.}
      - {name: joint, description: "The effect of all the checks together, to which the values add up."}
      - {name: method, description: "`exact`, or `sampled` from random orders of the checks."}
      - *built_at

  - name: assay_thresholds
    description: Thresholds suggested by the harm that injected faults do, for studies with a `tolerance`.
    columns:
      - *study
      - {name: check_name, description: The check that the injected rows fail.}
      - *series
      - *metric
      - {name: slope, description: The harm to the metric per share of failing rows.}
      - {name: low, description: The lower limit of the slope's 95% interval.}
      - {name: high, description: The upper limit of that interval.}
      - {name: warn, description: The suggested failing share at which to warn.}
      - {name: error, description: The failing share at which the harm reaches the tolerance.}
      - {name: reason, description: "Why there is no threshold, where there is none."}
      - {name: warn_if, description: "`warn` as a dbt test's config, for a table of today's size. NULL for a test that counts only distinct values."}
      - {name: error_if, description: "`error` likewise."}
      - {name: fail_calc, description: "The config that such a test also needs, where it counts values unless told otherwise."}
      - *built_at

  - name: assay_history
    description: >
      The checks and decisions of every build. One row per study, build and check. Earlier rows are kept, also by --full-refresh.
    columns:
      - *study
      - *built_at
      - {name: invocation_id, description: The run of dbt that added the row.}
      - {name: plan_id, description: "The build's plan, or NULL for a study with no ablation."}
      - {name: check_name, description: The check's name.}
      - {name: n, description: "The rows of the study's table that were checked, held out or not."}
      - {name: failed, description: Those that failed.}
      - {name: action, description: "As in assay_decisions, or NULL where the build made no decision."}
      - {name: delta, description: As in assay_decisions.}
      - {name: low, description: As in assay_decisions.}
      - {name: high, description: As in assay_decisions.}

  - name: assay_tests
    description: The dbt tests that each study found through `dbt_tests`.
    columns:
      - *study
      - {name: test_name, description: "The test's name, which its check has too."}
      - {name: model, description: The model or source that it tests.}
      - {name: status, description: "`studied` or `left out`."}
      - {name: reason, description: "Why it is left out, or what was assumed of it."}
      - *built_at

  - name: assay_studies
    description: Each study that has an ablation, for `assay report` and `assay train`.
    columns:
      - *study
      - {name: settings, description: "The study as YAML, with its dbt tests written out as checks."}
      - {name: column_types, description: The columns of its table as YAML.}
      - {name: training, description: "Where `assay train` finds its rows and puts its results, as YAML. NULL if it does not apply."}
      - *built_at
