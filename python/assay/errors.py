"""The one exception that assay raises for bad input."""


class AssayError(Exception):
    """Bad input. The message names the cause and the remedy."""
