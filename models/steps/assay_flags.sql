{{ assay._step_model('flags') }}
