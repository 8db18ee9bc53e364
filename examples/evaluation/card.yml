score_card_name: Release gate
levels: [A, B, C]
indicators:
  - id: accuracy
    metric: {name: match}
    assessment:
      - {level: A, condition: greater_equal_ci_lower, threshold: 0.85}
      - {level: B, condition: greater_equal_ci_lower, threshold: 0.6}
      - {level: C, condition: greater_equal_ci_lower, threshold: 0}
  - id: weakest_language
    metric: {source: worst_stratum, name: match, keys: [language]}
    assessment:
      - {level: A, condition: greater_equal_ci_lower, threshold: 0.85}
      - {level: B, condition: greater_equal_ci_lower, threshold: 0.5}
      - {level: C, condition: greater_equal_ci_lower, threshold: 0}
