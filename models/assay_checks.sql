{{ assay._result_model('checks') }}
