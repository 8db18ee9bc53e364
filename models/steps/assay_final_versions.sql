{{ assay._step_model('final_versions') }}
