{{ assay._step_model('plan_id') }}
