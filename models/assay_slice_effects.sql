{{ assay._step_model('slice_effects') }}
