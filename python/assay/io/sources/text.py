"""Reads the text of a file, compressed or not."""

import codecs
import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, TextIO

import webencodings  # type: ignore[import-untyped]

from assay.io.formats import compression_of
from assay.io.sources.options import option
from assay.runtime.errors import AssayError

MAX_ROW_BYTES = 8_000_000


@contextmanager
def open_text(path: Path) -> Iterator[TextIO]:
    """A file that must be UTF-8, as JSON must."""
    with _reading(path) as stream:
        try:
            yield io.TextIOWrapper(stream, "utf-8-sig", newline="")
        except UnicodeError:
            raise AssayError(f"{path} is not UTF-8 text. Save it as that.") from None


@contextmanager
def open_lines(path: Path, encoding: str) -> Iterator[tuple[Iterator[str], str]]:
    """A file's lines, and their encoding: that of its byte-order mark, or else the one named."""
    with _reading(path) as stream:
        named = webencodings.Encoding(encoding, codecs.lookup(encoding))
        try:
            blocks = iter(lambda: stream.read(1 << 16), b"")
            pieces, used = webencodings.iter_decode(blocks, named, errors="strict")
            yield _lines(pieces, path), used.name
        except UnicodeError:
            raise wrong_encoding(path, encoding) from None


def wrong_encoding(path: Path, encoding: str) -> AssayError:
    return AssayError(
        f"{path} is not {encoding} text. Name its encoding: Excel on Windows often saves with"
        f" {option('encoding', 'cp1252')}."
    )


def _lines(pieces: Iterator[str], path: Path) -> Iterator[str]:
    last = ""
    for piece in pieces:
        *lines, last = io.StringIO(last + piece, newline="").readlines()
        yield from lines
        if len(last) > MAX_ROW_BYTES:
            raise AssayError(f"{path}: a row is over the limit of {MAX_ROW_BYTES:,} bytes.")
    if last:
        yield last


@contextmanager
def _reading(path: Path) -> Iterator[BinaryIO]:
    try:
        if compression := compression_of(path):
            import pyarrow as pa

            stream = pa.input_stream(str(path.absolute()), compression=compression)
        else:
            stream = path.open("rb")
        with stream:
            yield stream
    except OSError as error:
        raise AssayError(f"cannot read {path}: {error.strerror or error}.") from None
