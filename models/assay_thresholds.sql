{{ assay._step_model('thresholds') }}
