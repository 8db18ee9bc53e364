{{ assay._result_model('fills') }}
