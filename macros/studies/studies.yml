version: 2

macros:
  - name: training_rows
    description: >
      The rows on which to train one version of a study in one repeat, with the table's own columns. With
      no version, the rows of every evaluation in the plan, told apart by `assay_version`, `assay_repeat` and, with
      folds, `assay_fold`.
    arguments:
      - &study {name: study, type: string, description: The study's name in the var assay_studies.}
      - {name: version, type: "optional[string]", description: A version in assay_plan.}
      - {name: repeat, type: "optional[integer]", description: "The repeat, from 0, which is the default."}
      - {name: fold, type: "optional[integer]", description: "The fold that is left out, from 1. A study with folds needs it."}

  - name: holdout_rows
    description: >
      The rows on which a study is scored. None is ever removed. With folds they have `assay_fold`. With repairs
      they come once for each `assay_version`, with the features repaired as in that version.
    arguments: [*study]

  - name: test_no_change
    description: >
      A generic test that fails for each check whose decision in the study's latest build differs from the one before, or
      whose share of failing rows has moved by more than chance.
    arguments:
      - {name: model, type: relation, description: "The model under which the test is listed, usually the study's."}
      - *study
      - {name: confidence, type: "optional[float]", description: "The chance that no failure rate trips it when none has moved. The default is 0.99."}
