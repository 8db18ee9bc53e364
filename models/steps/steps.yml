version: 2

models:
  - name: assay_hook_results
    config:
      # A Python model's own file cannot read a var. This repeats the stage `hook` of assay._stages.
      enabled: >-
        {{ (target.type == 'duckdb' and (var('assay_studies', none) or {}) is mapping
            and (var('assay_studies', none) or {}).values() | selectattr('ablation') | map(attribute='ablation')
            | selectattr('evaluate') | rejectattr('results') | list | length > 0) | as_bool }}
