version: 2

macros:
  - name: sample
    description: >
      An exact stratified sample of the source's rows. Each stratum gets its share by largest
      remainder. The same keys, strata and seed draw the same rows on every engine.
    arguments:
      - &source
        name: source
        type: any
        description: A ref(), a source() or the name of a CTE.
      - &n
        name: n
        type: integer
        description: The number of rows to draw. Give this or `share`.
      - &share
        name: share
        type: float
        description: The share of the rows to draw, above 0 and at most 1. Half a row rounds up.
      - &by
        name: by
        type: any
        description: >
          The strata, as a column, a list of columns, or a mapping from names to SQL expressions.
          Missing (NULL or NaN) is a value of its own.
      - &key
        name: key
        type: any
        description: >
          The column or columns that tell rows apart. Needed unless `group` is given. A missing or
          repeated key is an error.
      - &seed
        name: seed
        type: integer
        description: Another seed draws other rows. The default is 0.
      - &allocation
        name: allocation
        type: any
        description: >
          `proportional` (the default), `equal`, or a mapping from strata to numbers of rows, which
          takes the place of `n` and `share`. A stratum that the mapping leaves out gets none.
      - &min
        name: min_per_stratum
        type: integer
        description: The fewest rows from a stratum. A smaller stratum is taken whole.
      - &max
        name: max_per_stratum
        type: integer
        description: The most rows from a stratum. Without `n` or `share`, each gives up to this many.
      - &bins
        name: bins
        type: dict[str, integer]
        description: >
          Quantile bins of numbers, dates or timestamps as further strata, such as `{'price': 4}`.
          Equal values share a bin.
      - &group
        name: group
        type: any
        description: >
          The column or columns whose rows stay together. A group is led by its rarest stratum.

  - name: split
    description: >
      The source's rows with the column `split`, which names a part. Each part has its share of
      the rows, in the mix of the whole table.
    arguments:
      - *source
      - name: shares
        type: dict[str, float]
        description: "Each part's share, such as `{'train': 0.8, 'test': 0.2}`. They add up to 1."
      - *by
      - *key
      - *seed
      - *bins
      - *group
      - &previous
        name: previous
        type: any
        description: >
          An earlier result, such as `this` in an incremental model. Its rows never move, and new
          rows restore the mix as far as they can. One that matches no row is refused.
      - name: order_by
        type: any
        description: >
          Columns or expressions, given like `by`. The parts follow one another in this order, as `shares`
          lists them, within each stratum. Equal values stay together, and no key is needed.
      - name: min_per_stratum
        type: integer
        description: The fewest rows of a stratum in each part, where the stratum has enough.
      - &labels
        name: labels
        type: any
        description: >
          The boolean columns of a multilabel target. Each label is shared out, the rarest first.
          The sizes of the parts are then near their shares, but not exact.

  - name: folds
    description: >
      The source's rows with the column `fold`, from 1 to k. Folds differ by at most one row,
      overall and in each stratum.
    arguments:
      - *source
      - name: k
        type: integer
        description: The number of folds.
      - *by
      - *key
      - *seed
      - *bins
      - *group
      - *previous
      - *labels

  - name: quotas
    description: >
      What `sample` would draw. One row per `stratum`, with its size `n`, its `quota`, and its
      `shortfall`, the rows that it lacks for its minimum, its equal share or its listed quota.
    arguments: [*source, *n, *share, *by, *seed, *allocation, *min, *max, *bins]

  - name: test_keeps_mix
    description: >
      A generic test that fails for each stratum whose share of a part is further than `tolerance`
      from its share of the whole table. A gap that rounding to whole rows could cause is allowed.
    arguments:
      - &model
        name: model
        type: relation
        description: The model or source under test, which dbt passes.
      - &column_name
        name: column_name
        type: string
        description: The column that names each row's part. The default is `split`.
      - *by
      - *bins
      - name: tolerance
        type: float
        description: The widest gap between the two shares that passes. The default is 0.02.

  - name: test_no_leakage
    description: >
      A generic test that fails for each value of `key` found in more than one part, or in both this
      table and another. Missing values are not compared.
    arguments:
      - *model
      - name: key
        type: any
        description: The column or columns of a key or a group, whose rows must all be on one side.
      - *column_name
      - name: to
        type: any
        description: Another table, such as `ref('test_set')`, to compare with in place of parts.
