{{ assay.training_rows('flights') }}
