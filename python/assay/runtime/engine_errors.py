"""Rewords DuckDB's errors for someone who wrote no query."""

import re

from assay.runtime.macros import render

_UNKNOWN_COLUMN = re.compile(
    r'(?:Referenced column|does not have a column named) "(.*?)"(?: not found| was not|$)',
    re.MULTILINE,
)
# Where a macro cannot call error(), it fails a cast, which quotes its input.
_REFUSAL = re.compile(r"assay: (.+)|Could not convert string 'assay: (.+)' to BOOL.*", re.DOTALL)
# What follows these is about SQL and settings that the user never saw.
_ASIDE = re.compile(
    r"\n\s*(?:LINE \d+:|Possible (?:fixes|[Ss]olution)|Candidate functions|Try |Stack Trace)"
    r"|(?:\.| -) (?:You might need to add|an) explicit (?:type )?cast"
)


def explain(error: Exception, known_columns: list[str]) -> str:
    """The cause and, where there is one, the remedy."""
    kind, _, reason = str(error).partition("Error: ")
    reason = _ASIDE.split(reason or kind)[0].strip()
    if refusal := _REFUSAL.fullmatch(reason):
        return refusal[1] or refusal[2]
    if unknown := _UNKNOWN_COLUMN.search(reason):
        choices = render("_choices", unknown[1], list(dict.fromkeys(known_columns)))
        return f"there is no column {unknown[1]!r}. {choices}"
    reason = " ".join(reason.split())[:1000].rstrip(".")
    if kind.startswith("Out of Memory"):
        return f"out of memory: {reason}. Raise --memory-limit, or lower --threads."
    return reason if reason.endswith(("?", "!")) else f"{reason}."
