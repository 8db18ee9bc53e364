{{ assay._step_model('decisions') }}
