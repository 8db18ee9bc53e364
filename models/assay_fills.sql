{{ assay._step_model('fills') }}
