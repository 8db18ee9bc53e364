version: 2

models:
  - name: sensors
    data_tests:
      - assay.checks_pass:
          name: few_readings_are_wild
          arguments:
            checks: [{name: temp_range, column: reading, between: [-10, 45], error: 0.05}]
      - assay.checks_pass:
          name: fails_as_13_readings_are_wild
          arguments:
            key: id
            checks: [{name: temp_range, column: reading, between: [-10, 45], error: 13}]
          config: &failing
            enabled: "{{ var('with_failing_tests', false) }}"
            store_failures: true

  - name: rungs
    data_tests:
      - assay.worst_stratum_at_most:
          name: every_rung_is_under_a_tenth
          arguments: {rate: evidenced, by: [rung], threshold: 0.1}
      - assay.worst_stratum_at_least:
          name: gauges_are_over_a_twentieth
          arguments: {rate: evidenced, by: [rung], threshold: 0.05}
          config: {where: "rung = 'real_gauge'"}
      - assay.worst_stratum_at_most:
          name: fails_as_the_interval_passes_8_percent
          arguments: {rate: evidenced, by: [rung], threshold: 0.08}
          config: *failing
      - assay.worst_stratum_at_least:
          name: fails_as_no_rung_is_large_enough
          arguments: {rate: evidenced, by: [rung], threshold: 0, min_n: 5000}
          config: *failing

  - name: customers_split
    data_tests:
      - assay.keeps_mix:
          name: the_split_keeps_its_big_spenders
          arguments: {by: [big_spender]}

  - name: patients
    data_tests:
      - assay.no_leakage:
          name: patients_stay_whole
          arguments: {key: patient}
      - assay.no_leakage:
          name: fails_as_patients_are_on_both_sides
          arguments: {key: patient, column_name: careless_split}
          config: *failing
      - assay.keeps_mix:
          name: fails_as_no_test_row_is_ill
          arguments: {by: [ill], column_name: careless_split}
          config: *failing
