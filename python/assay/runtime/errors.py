"""The exceptions that assay raises."""


class AssayError(Exception):
    """Bad input. The message names the cause and the remedy."""


class HookError(AssayError):
    """A user's own code failed. Raise it `from` that failure, whose traceback a command prints."""
