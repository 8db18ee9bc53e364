version: 2

macros:
  - name: check
    description: >
      The source's rows, with a boolean `fails_<name>` for each check and `is_valid`, which is true
      where the row fails none. Neither is ever NULL. A missing value (NULL or NaN) fails unless the
      check has `missing: pass`; a row outside a check's `where` passes.
    arguments:
      - &source
        name: source
        type: any
        description: A ref(), a source() or the name of a CTE.
      - &checks
        name: checks
        type: list[dict[str, any]]
        description: >
          The checks, such as `[{'name': 'positive', 'column': 'price', 'gt': 0}]`. The kinds are gt,
          ge, lt, le, eq, ne, between, outside, in_set, not_in_set, in_table, regex, length,
          not_null, is_null, complete, unique, increasing, decreasing and expr. Each may have
          `where`, `missing`, and the thresholds `warn` and `error`.
      - &key
        name: key
        type: any
        description: >
          The column or columns that identify a row. They order the rows for unique, increasing and
          decreasing, after the check's own `order_by`.

  - name: check_summary
    description: >
      A row for each check and cell: `check_name`, `grain`, `stratum`, `n` (the cell's rows inside `where`),
      `failed`, `missing` (rows whose result is missing), `only_failed` (rows that fail no other
      check), the failure rate `point` with its 95% Wilson interval `low` and `high`, and `status`
      (pass, warn or error).
    arguments:
      - *source
      - *checks
      - name: by
        type: any
        description: >
          A column, a list of columns, or a mapping from names to SQL expressions. The cells are the
          whole table, each key alone, and all keys crossed.
      - *key

  - name: test_checks_pass
    description: >
      A generic test that warns when a check's `warn` threshold trips and fails when its `error`
      threshold does. With no thresholds, any failure is an error. Stored failures are the rows that
      fail such a check: their key, `failed_checks` and `check_status`.
    arguments:
      - name: model
        type: relation
        description: The model or source under test, which dbt passes.
      - *checks
      - name: key
        type: any
        description: >
          The column or columns that stored failures keep, and that order the rows. Without a key
          they keep every column.
      - name: column_name
        type: string
        description: Passed by dbt where the test stands under a column, for checks that name none.
