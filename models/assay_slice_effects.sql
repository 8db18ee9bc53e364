{{ assay._result_model('slice_effects') }}
