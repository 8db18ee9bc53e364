macros:
  - name: self_check
    description: >-
      Run by `dbt run-operation assay.self_check`. Has the warehouse compute values and a draw whose answers are known,
      and fails if any differs. It reads no table and writes none.
