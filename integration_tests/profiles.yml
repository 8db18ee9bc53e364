integration_tests:
  target: duckdb
  outputs:
    duckdb: {type: duckdb, path: integration_tests.duckdb, threads: 2}
