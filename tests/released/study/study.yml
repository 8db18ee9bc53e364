table: readings.parquet
key: id
checks:
  - {name: in_range, column: reading, between: [-10, 45]}
ablation:
  evaluate: model:evaluate
  metric: error
  higher_is_better: false
  holdout: {share: 0.2, by: [sensor]}
  control: {matched: [sensor]}
  by: [sensor]
  min_n: 5
  repeats: 3
  strategies:
    - drop_each
    - inject: {kind: shuffle, column: reading, check: in_range, rates: [0.1]}
