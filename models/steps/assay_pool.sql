{{ assay._step_model('pool') }}
