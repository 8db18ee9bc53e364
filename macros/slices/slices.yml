version: 2

macros:
  - name: weak_slices
    description: >
      Searches columns, alone and in pairs, for the rows that do worse than the others by more than
      chance. A row has `metric`, `stratum`, `condition` (SQL that selects the slice), `n`, `point`,
      `low` and `high` (its 95% interval), `rest` (the figure for all other rows) and `p_adjusted`,
      which allows for every slice searched. A slice that a simpler one explains is not listed.
    arguments:
      - name: source
        type: any
        description: A ref() or a source(), or the name of a CTE if `over` says how to cut each column.
      - name: rates
        type: any
        description: Columns of booleans or of 0 and 1, or a mapping from names to SQL expressions.
      - name: means
        type: any
        description: Columns of numbers, or a mapping from names to SQL expressions.
      - name: over
        type: any
        description: >
          The columns to search, by default all that suit and that no metric names. A mapping says how
          to cut each, as in `{'zip': 'values', 'age': 'ranges'}`.
      - name: depth
        type: int
        description: How many columns a slice may combine, from 1 to 3. The default is 2.
      - name: min_n
        type: int
        description: A slice with fewer rows is not searched. The default is 30.
      - name: higher_is_better
        type: any
        description: >
          A boolean, or a mapping by metric. It is needed unless the metric's name settles it.
      - name: top
        type: int
        description: How many slices to list for each metric. The default is 10.
      - name: unit
        type: any
        description: The column or columns that name what is scored more than once, such as an item.
