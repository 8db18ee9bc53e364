{{ assay._step_model('holdout_flags') }}
