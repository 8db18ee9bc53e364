"""Tells the user, in a line on standard error, of something that assay settled or noticed."""

import sys
import unicodedata

# Joiners are part of how Persian, the Indic scripts and emoji are spelled.
_HARMLESS = "\u200c\u200d"


def note(text: str) -> None:
    """Print `Note: text` as one line, from a command or from Python."""
    if sys.stderr is not None:
        print(f"Note: {escaped(text)}", file=sys.stderr, flush=True)


def escaped(text: str) -> str:
    """Text in which control characters, line breaks among them, are written as escapes."""
    if text.isprintable():
        return text
    return "".join(
        c if c.isprintable() or c in _HARMLESS or unicodedata.category(c) == "Zs" else repr(c)[1:-1]
        for c in text
    )
