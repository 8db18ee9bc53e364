{{ assay._step_model('held_out') }}
