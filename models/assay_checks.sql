{{ assay._step_model('checks') }}
