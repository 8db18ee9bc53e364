{{ assay._result_model('evaluations') }}
