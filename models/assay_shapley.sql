{{ assay._result_model('shapley') }}
