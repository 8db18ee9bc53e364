version: 2

macros:
  - name: grade
    description: >
      Applies a score card to a table of results. Gives a row per indicator with its estimate, its
      `verdict` (graded, indeterminate or ungraded), its `level`, the levels `at_best` and
      `at_least` that the interval allows, and the `reason` where there is no single level.
    arguments:
      - name: source
        type: any
        description: A ref(), a source() or the name of a CTE, with a row per scored item.
      - name: scorecard
        type: any
        description: A mapping with `score_card_name`, `levels` (best first) and `indicators`.
      - name: manifest
        type: any
        description: A mapping whose `strata` list declares the keys and values that the card may name.
      - name: means
        type: any
        description: The card's metrics that are means. The others are rates.
      - name: unit
        type: any
        description: The column or columns that identify an item that is scored more than once.
      - name: require
        type: any
        description: A level. Adds the column `passes`, true where an indicator is sure to reach it.
