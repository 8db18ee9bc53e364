{{ assay._result_model('decisions') }}
