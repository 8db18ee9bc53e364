version: 2

macros:
  - name: apply
    description: >
      The source with a recipe's removals and repairs made, and its columns in their order. Every check judges the
      table as it came in. Where two repairs meet in one cell, the first wins. Nothing is learned from the source.
    arguments:
      - &source
        name: source
        type: any
        description: A ref() or a source() that is a table or a view, since its columns are listed.
      - name: recipe
        type: dict[str, any]
        description: >
          `format: 1`, `key`, `target` and `checks`. Each check has an `action` (remove, repair, keep or undecided).
          One to repair has a `repair`, and for median, mean or mode the learned `value`.
      - name: serving
        type: bool
        description: Repair the features only, and remove no row. The source then needs no target.

  - name: profile
    description: >
      What looks wrong in the source, one row for each finding: `finding`, `column_name`, the rows concerned (`failed`)
      of all `n`; for text, the `label` and its `usual` spelling; for numbers, their range from `low` to `high`, the
      `typical` value, the `nearest` passing one, the `bound` between them, and the `factor` of a slip of unit.
    arguments:
      - *source
      - &target
        name: target
        type: str
        description: The column that a model predicts. It is left out when copies are sought, and is never repaired.
      - &key
        name: key
        type: any
        description: The column or columns that identify a row. They are not looked at.

  - name: suggest
    description: >
      Runs `profile`, and returns a list of checks, the surest first, each with its likely repairs and a `description`
      that gives the evidence. The list is empty while dbt parses.
    arguments:
      - *source
      - *target
      - *key
