{{ assay._step_model('recommended') }}
