{{ assay._step_model('variant_effects') }}
