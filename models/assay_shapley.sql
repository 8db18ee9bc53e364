{{ assay._step_model('shapley') }}
