# Which of four checks should a model of punctuality be trained behind? Run: assay ablate study.yml
table: flights.parquet
key: flight_id

checks:
  # Catches a planted fault: 999 in place of a delay.
  - {name: no_placeholder, column: dep_delay, ne: 999, missing: pass}
  # Catches the same rows, and a second planted fault: one carrier's delays are an hour too long.
  - name: delay_matches_clock
    expr: "(dep_minute - sched_minute - dep_delay) % 1440 = 0"
    missing: pass
  # Nothing planted: the rows with no departure are the cancelled flights.
  - {name: has_departure, column: dep_delay, not_null: true}
  # Nothing planted: a few flights are scheduled at night.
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
