name: assay
version: "0.2.0"
config-version: 2
require-dbt-version: [">=1.11.0", "<2.0.0"]

# tests/ holds pytest files, which must not become the installing project's tests.
test-paths: []

models:
  assay:
    +materialized: table
    +pre-hook: "{{ assay._prepare_session() }}"
    +post-hook: "{{ assay._after_building(this) }}"
