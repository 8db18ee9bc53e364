{{ assay._result_model('stratum_effects') }}
