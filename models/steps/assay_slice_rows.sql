{{ assay._step_model('slice_rows') }}
