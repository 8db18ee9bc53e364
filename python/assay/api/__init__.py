"""The public functions. Each opens its data, runs a macro and returns the rows."""
