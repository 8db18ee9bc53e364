"""What a column of text may turn out to hold."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

from assay.runtime.macros import literal

Sql = Callable[[str], str]

DECIMAL = "DECIMAL"
"""Stands for the narrowest decimal type, which only the whole column can tell."""
MISSING_WORDS = (
    *("NA", "na", "N/A", "n/a", "#N/A", "#NA", "<NA>"),
    *("NULL", "Null", "null", "None", "NaT", "\\N", ""),
)
"""What programs write for a missing value. The last stands for a field of spaces."""


@dataclass(frozen=True)
class Kind:
    """A column is of a kind when every value matches the pattern and can be read."""

    type: str
    pattern: str
    read: Sql
    """The value, or NULL where it cannot be read."""
    exact: Sql | None = None
    """False where reading would change the value."""
    plain: Sql | None = None
    """True for most values that fit, and far cheaper than the pattern."""
    doubt: Callable[[str, str], str] | None = None
    """For a kind that can be read in two ways: the refusal, from the column and a value."""
    mark: str | None = None
    """The decimal mark that a column of this kind shows."""
    needs_mark: bool = False
    """Whether the rest of the file must agree on the decimal mark."""
    grouped: bool = False

    def through(self, inner: Sql) -> Self:
        """The same kind, for text that `inner` unwraps."""

        def inside(sql: Sql) -> Sql:
            return lambda text: sql(inner(text))

        return replace(
            self,
            read=inside(self.read),
            exact=self.exact and inside(self.exact),
            plain=self.plain and inside(self.plain),
        )

    def may_hold(self, value: str) -> bool:
        return re.fullmatch(f" *(?:{self.pattern}) *", value, re.ASCII) is not None

    def misfits(self, text: str) -> str:
        """SQL for the text where it does not fit, else NULL."""
        fits = [
            f"regexp_full_match({text}, {literal(f' *(?:{self.pattern}) *')})",
            f"{self.read(text)} is not null",
            *([self.exact(text)] if self.exact else []),
        ]
        plain = f"when {self.plain(text)} then null " if self.plain else ""
        return f"case {plain}when {' and '.join(fits)} then null else {text} end"


NOTHING = Kind('"NULL"', r"[^\s\S]", lambda text: "null")
BOOLEAN = Kind(
    "BOOLEAN",
    "(?i:true|false)",
    lambda text: f"coalesce(try_cast({text} as boolean), try_cast(trim({text}) as boolean))",
    plain=lambda text: f"{text} in ('true', 'false', 'True', 'False')",
)


def cast_to(type: str) -> Sql:
    return lambda text: f"try_cast({text} as {type})"


def spelled_as(type: str, length: int | None = None) -> Sql:
    return lambda text: (
        f"cast(try_cast({text} as {type}) as varchar) = {text}"
        + (f" and strlen({text}) = {length}" if length else "")
    )
