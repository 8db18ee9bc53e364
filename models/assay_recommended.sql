{{ assay._result_model('recommended') }}
