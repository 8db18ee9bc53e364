sources:
  - name: job
    schema: "{{ target.schema }}"
    tables:
      - name: results
        description: Written by train.py.
