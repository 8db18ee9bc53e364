{{ assay._step_model('contrasts') }}
