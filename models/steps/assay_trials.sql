{{ assay._step_model('trials') }}
