{{ assay._step_model('effects') }}
