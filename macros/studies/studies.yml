version: 2

macros:
  - name: training_rows
    description: >
      The rows on which to train one version of a study in one repeat, with the table's own columns. With
      no version, the rows of every evaluation in the plan, told apart by `assay_version` and `assay_repeat`.
    arguments:
      - &study {name: study, type: string, description: The study's name in the var assay_studies.}
      - {name: version, type: "optional[string]", description: A version in assay_plan.}
      - {name: repeat, type: "optional[integer]", description: "The repeat, from 0, which is the default."}

  - name: holdout_rows
    description: The rows on which every version of a study is scored. They are never cleaned.
    arguments: [*study]
