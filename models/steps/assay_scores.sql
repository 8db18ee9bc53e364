{{ assay._step_model('scores') }}
