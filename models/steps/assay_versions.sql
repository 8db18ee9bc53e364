{{ config(post_hook='{{ assay._log_left_out() }}') }}

{{ assay._step_model('versions') }}
