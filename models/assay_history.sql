{{ assay._history_model() }}
