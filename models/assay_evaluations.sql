{{ assay._step_model('evaluations') }}
