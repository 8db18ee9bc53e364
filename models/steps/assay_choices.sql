{{ assay._step_model('choices') }}
