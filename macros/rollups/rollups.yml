version: 2

macros:
  - name: rollup
    description: >
      A row for each metric and cell: overall, each key alone, and all keys crossed. The columns are
      `metric`, `estimator` (wilson, wilson_clustered or skew_t), `grain`, `stratum`, one for each key
      (NULL where rolled up, `(unset)` where missing), `n`, `k` (successes), `point`, `low`, `high`,
      `effective_n`, `standard_error` and `skewness` (of a mean), and `confidence_level`. Within one
      grain, `n` adds up to the total, so filter on `grain` before adding.
    arguments:
      - &source
        name: source
        type: any
        description: A ref(), a source() or the name of a CTE.
      - &rates
        name: rates
        type: any
        description: Columns of booleans or of 0 and 1, or a mapping from names to SQL expressions.
      - &means
        name: means
        type: any
        description: Columns of numbers, or a mapping from names to SQL expressions.
      - &by
        name: by
        type: any
        description: The keys, as a column, a list of columns, or a mapping from names to SQL expressions.
      - &unit
        name: unit
        type: any
        description: The column or columns that name what is scored more than once, such as an item.
      - &confidence
        name: confidence
        type: float
        description: The level of the intervals. The default is 0.95.
      - &strata
        name: strata
        type: any
        description: >
          Declared values of keys, as `[{'name': 'language', 'values': ['en', 'ha']}]`. A declared
          value with no rows is a cell with n = 0, and any other value is an error.
      - &sets
        name: sets
        type: any
        description: The groupings to use in place of the usual ones, as lists of keys. `[]` is overall.
      - name: within
        type: any
        description: Columns whose values are rolled up apart and never pooled. They come first in the result.
      - &weight
        name: weight
        type: optional[str]
        description: A column that says how much each row counts. A missing or negative weight is an error.
      - name: bins
        type: any
        description: "Columns of numbers or dates to use as keys, each cut into so many quantile bins, as `{'price': 4}`."

  - name: performance
    description: >
      A model's metrics from its predictions, for each cell, in the columns of `rollup`. `estimator` is
      wilson_corrected for a metric from 0 to 1 and tail_t for the others, and `k` is NULL. A metric that a
      cell does not define, such as AUC with one class, is NULL.
    arguments:
      - *source
      - name: actual
        type: any
        description: The true class or number, as a column or a mapping from a name to a SQL expression.
      - name: predicted
        type: any
        description: A class, a number, or for two classes the chance or score of the positive one.
      - name: metrics
        type: any
        description: >
          From accuracy, balanced_accuracy, precision, recall, f1, macro_f1, auc, average_precision,
          log_loss, brier, mae, rmse and r2.
      - *by
      - name: threshold
        type: float
        description: The least chance or score that predicts the positive class. The default is 0.5.
      - name: positive
        type: any
        description: The positive class. The default is true, 1, or the greater of two.
      - *weight
      - *unit
      - *confidence
      - *sets

  - name: worst_stratum
    description: >
      The cells of one grain of a rollup, worst first, with `role` (worst, eligible, or excluded under
      `min_n`) and `selected_from`, the number of eligible cells. The worst cell's interval is widened
      for that number. With no eligible cell, no row is the worst.
    arguments:
      - name: rollup
        type: any
        description: A ref(), a source() or the name of a CTE that holds the result of `assay.rollup` or `assay.performance`.
      - name: metric
        type: optional[str]
        description: A metric of the rollup, or none for each in turn.
      - name: keys
        type: any
        description: The keys of the grain, in any order.
      - &min_n
        name: min_n
        type: int
        description: A cell with fewer rows does not compete. The default is 30.
      - name: higher_is_better
        type: any
        description: >
          True makes the lowest cell the worst, and false the highest. A mapping says so for each metric. A named
          `metric` needs it, unless the name settles it. Any other metric without it has the roles lowest and highest.
      - name: within
        type: any
        description: The `within` columns of the rollup. Each of their groups has its own worst cell.

  - name: compare
    description: >
      The paired change between two runs, for each metric and cell: `n` (items in both), `only_before`,
      `only_after`, `increased`, `decreased`, `mean_before`, `mean_after`, `delta` with `low` and `high`,
      `p`, `p_adjusted` (Holm's, over a metric's cells), and `rows_before` and `rows_after`, the rows that
      were averaged into the `n` items. Runs with no key in common are an error.
    arguments:
      - name: before
        type: any
        description: The earlier run, as a ref(), a source() or the name of a CTE.
      - name: after
        type: any
        description: The later run.
      - &key
        name: key
        type: any
        description: The column or columns that name an item. Rows with one key are its replicates.
      - *rates
      - *means
      - *by
      - *confidence
      - name: sets
        type: any
        description: Groupings to use in place of the usual ones, as lists of keys. An empty list is the overall cell.

  - name: calibration
    description: >
      For each cell, a row with a NULL `bin` and one for each of ten bins of confidence, with `n`, `k`,
      `mean_confidence`, and the share of right answers as `point`, `low` and `high`. The first row also
      has `ece`, `confident_wrong` (wrong at a confidence of 0.9 or more) with its rate and interval,
      and `unscored`, the answers that state no confidence.
    arguments:
      - *source
      - name: outcome
        type: str
        description: A column that is true, or 1, for a right answer.
      - name: confidence
        type: str
        description: A column with the stated confidence, from 0 to 1.
      - *by
      - *unit

  - name: replicate_spread
    description: >
      How far each metric moves between replicates, in each cell: `replicates`, `n`, and the `mean`,
      `sd`, `minimum`, `maximum` and `spread` of the replicates' own estimates. With a key, also
      `repeated_items` and `changed_items`.
    arguments:
      - *source
      - name: replicate
        type: any
        description: The column or columns that tell the replicates apart.
      - *rates
      - *means
      - *by
      - *key

  - name: changed_items
    description: >
      A row for each item and metric whose value differs between replicates: the key, `metric`, `n`,
      `mean`, `minimum` and `maximum`.
    arguments:
      - *source
      - *key
      - *rates
      - *means

  - name: test_worst_stratum_at_least
    description: >
      Passes if the widened interval of the lowest cell lies wholly at or above the threshold. Fails if
      no cell is eligible. The stored failure has the cell, its interval and a reason.
    arguments: &gate
      - name: model
        type: relation
        description: The rows to roll up.
      - name: threshold
        type: float
        description: The bound, which for a rate is from 0 to 1.
      - *by
      - name: rate
        type: any
        description: The metric, if it is a rate, as a column or a mapping from a name to a SQL expression.
      - name: mean
        type: any
        description: The metric, if it is a mean.
      - *min_n
      - *unit
      - *confidence
      - *strata

  - name: test_worst_stratum_at_most
    description: >
      Passes if the widened interval of the highest cell lies wholly at or below the threshold. Fails if
      no cell is eligible. The stored failure has the cell, its interval and a reason.
    arguments: *gate
