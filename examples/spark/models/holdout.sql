{{ assay.holdout_rows('flights') }}
