{{ assay._result_model('effects') }}
