name: integration_tests
profile: integration_tests

flags:
  send_anonymous_usage_stats: false

models:
  integration_tests:
    +materialized: table

vars:
  assay_studies:
    sensors:
      model: sensors
      key: id
      checks:
        - {name: temp_range, column: reading, between: [-10, 45]}
      ablation:
        results: sensor_errors
        metric: error
        higher_is_better: false
        control: {stratified: [sensor]}

    rungs:
      model: rungs
      rollup: {rates: [evidenced], by: [rung], higher_is_better: true}

    # As in examples/flights/study.yml.
    flights:
      model: flights
      key: flight_id
      checks:
        - {name: no_placeholder, column: dep_delay, ne: 999, missing: pass}
        - name: delay_matches_clock
          expr: "(dep_minute - sched_minute - dep_delay) % 1440 = 0"
          missing: pass
        - {name: has_departure, column: dep_delay, not_null: true}
        - {name: usual_hours, column: hour, between: [6, 22]}
      strata:
        - {name: origin, values: [EWR, JFK, LGA]}
        - {name: carrier, values: [9E, AA, AS, B6, DL, EV, F9, FL, HA, MQ, OO, UA, US, VX, WN, YV]}
      rollup: {rates: [on_time], by: [origin, carrier], min_n: 30}
      ablation:
        evaluate: model:evaluate
        metric: correct
        holdout: {share: 0.25, by: [on_time]}
        control: {stratified: [origin]}
        by: [origin, carrier]
        strategies: [drop_each]
