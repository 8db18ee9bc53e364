{{ assay._step_model('stratum_effects') }}
