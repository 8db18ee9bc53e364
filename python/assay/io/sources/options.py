"""How to read a text file."""

import codecs
import os
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import NoReturn

from assay.runtime.errors import AssayError

Paths = str | os.PathLike[str] | Sequence[str | os.PathLike[str]]


@dataclass(frozen=True)
class Csv:
    """A CSV file, a glob or a list of them, with the options for reading it.

    `date_format`, `text` and `number` also apply to a JSON Lines file that is named here.
    """

    path: Paths
    _: KW_ONLY
    delimiter: str | None = None
    """By default a comma, a semicolon, a tab or a bar, whichever divides the rows alike."""
    decimal: str | None = None
    """The decimal mark: a point or a comma. By default, the one that the file shows."""
    null: str | Sequence[str] = ()
    """Text that means missing, as an empty field always does, and NA does among numbers."""
    encoding: str = "utf-8"
    date_format: str | Sequence[str] = ()
    """Such as `%d/%m/%Y`, for columns whose every value is written in one of these ways."""
    text: str | Sequence[str] = ()
    """Columns that stay text, whatever they look like."""
    number: str | Sequence[str] = ()
    """Columns in which `007` is the number 7, and not a code."""
    skip: int | None = None
    """Rows above the header. By default, titles and notes are passed over."""
    empty_rows: str | None = None
    """`skip` or `keep` rows whose fields are all empty."""
    totals: str | None = None
    """`skip` or `keep` a last row that sums the others. By default it is an error."""
    sheet: str | None = None
    """The sheet of a workbook that has several."""

    def __post_init__(self) -> None:
        for name in ("null", "date_format", "text", "number"):
            value = getattr(self, name)
            values = (value,) if isinstance(value, str) else value
            if not isinstance(values, list | tuple) or not all(isinstance(v, str) for v in values):
                self._refuse(name, "text or a list of texts")
            object.__setattr__(self, name, tuple(values))
        if self.delimiter in ("\\t", "tab"):
            object.__setattr__(self, "delimiter", "\t")
        if self.delimiter is not None and (
            not isinstance(self.delimiter, str)
            or len(self.delimiter) != 1
            or self.delimiter in '"\r\n'
        ):
            self._refuse("delimiter", "one character other than a quote, or the word tab")
        if self.decimal not in (None, ".", ","):
            self._refuse("decimal", "a point or a comma")
        if self.skip is not None and (type(self.skip) is not int or not 0 <= self.skip <= 10**6):
            self._refuse("skip", "a whole number from 0 to 1,000,000")
        for name in ("empty_rows", "totals"):
            if getattr(self, name) not in (None, "skip", "keep"):
                self._refuse(name, "'skip' or 'keep'")
        if self.sheet is not None:
            # YAML reads the name 2024 as a number.
            object.__setattr__(self, "sheet", str(self.sheet))
        try:
            "".encode(self.encoding)
            object.__setattr__(self, "encoding", codecs.lookup(self.encoding).name)
        except (LookupError, TypeError):
            self._refuse("encoding", "a name such as utf-8, cp1252, latin-1 or utf-16")

    def _refuse(self, name: str, expected: str) -> NoReturn:
        raise AssayError(f"{name} must be {expected}, not {getattr(self, name)!r}.")


class Workbook(Csv):
    """A workbook, with its `sheet` and any other option of `Csv`."""


def option(name: str, value: object, source: str = "Csv") -> str:
    """An option as a message advises it, for the command line and for Python."""
    import shlex

    return (
        f"--{name.replace('_', '-')} {shlex.quote(str(value))}"
        f" (in Python, assay.{source}(path, {name}={value!r}))"
    )
