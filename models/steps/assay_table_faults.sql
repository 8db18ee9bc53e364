{{ assay._step_model('table_faults') }}
