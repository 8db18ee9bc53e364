"""Types the text of a CSV file or a sheet, by what each column and the whole file show."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

from assay.io.notes import note
from assay.io.sources.date_kinds import date_kinds, other_dates
from assay.io.sources.inference import settle, typed
from assay.io.sources.kinds import BOOLEAN, MISSING_WORDS, NOTHING, Kind
from assay.io.sources.number_kinds import (
    POINT_OR_THOUSANDS,
    number_pattern,
    numbers_with,
    numbers_with_any_mark,
)
from assay.io.sources.options import Csv
from assay.io.sources.remedies import two_spellings
from assay.io.sources.table import Table
from assay.runtime.macros import identifier, literal

# A column of nothing but values such as 555 123 456 holds telephone numbers or other codes.
_UNLIKE_A_CODE = "not regexp_full_match(assay_value, '[0-9]{3}([ .][0-9]{3}){2,}')"
# Beside 3.05, -2 or 0.1234, the values 3.1 and 3.10 are one measurement and not two versions.
_UNLIKE_A_VERSION = "regexp_matches(assay_value, '[.,]0[0-9]|[-eE]|[.,][0-9]{4}')"
_UNIT = re.compile(r"^(-?)[$€£¥₹]\s*|\s*[$€£¥₹%]$")
_GROUPED = r"-?\d{1,3}([,. ]\d{3})*[.,]\d+"


def with_types(text: Table, options: Csv, known_mark: str | None = None) -> Table:
    """`known_mark` is the decimal mark of cells that a workbook holds as numbers."""
    cells = text.as_written
    own = text.session.columns(f"from {cells}")
    as_text = set(map(text.column, options.text))
    as_numbers = set(map(text.column, options.number))
    names = [name for name in text.columns if name in own and name not in as_text]

    def candidates(names: Iterable[str], mark: str | None) -> dict[str, list[Kind]]:
        def kinds(codes: bool) -> list[Kind]:
            numbers = numbers_with(mark, codes=codes) if mark else numbers_with_any_mark(codes)
            return [*date_kinds(options), BOOLEAN, *numbers, *other_dates()]

        usual, lenient = kinds(codes=False), kinds(codes=True)
        return {name: lenient if name in as_numbers else usual for name in names}

    text = _as_missing(text, {name: options.null for name in text.columns if name in own})
    kinds = settle(text, candidates(names, options.decimal))

    words = _words_in(text, [name for name in names if name not in kinds])
    among = settle(_as_missing(text, words), candidates(words, options.decimal))
    among = {name: kind for name, kind in among.items() if kind is not NOTHING}
    text = _with_words_missing(text, words, among)
    kinds |= among

    mark = options.decimal
    if not mark:
        marks = _marks(kinds.values(), options.delimiter, known_mark)
        mark = next(iter(marks)) if len(marks) == 1 else None
        # With no sign of either mark, 1.234 is a fraction, unless semicolons hint at a comma.
        usual = mark or (None if marks or options.delimiter == ";" else ".")
        waiting = [name for name, kind in kinds.items() if _waits(kind, mark, usual)]
        kinds = {name: kind for name, kind in kinds.items() if name not in waiting}
        kinds |= settle(text, candidates(waiting, usual or "."))

    _note_spoiled(text, [name for name in names if name not in kinds], mark or ".")
    kinds = {n: kind for n, kind in kinds.items() if n in as_numbers or not _codes(text, n, kind)}
    if mark and (grouped := [name for name, kind in kinds.items() if kind.grouped]):
        example = "1,234.5" if mark == "." else "1.234,5"
        note(f"{text.files[0]}: the numbers in {_listed(grouped)} are read like {example}.")
    return replace(typed(text, kinds, replace(options, decimal=mark)), cells=cells)


def _marks(kinds: Iterable[Kind], delimiter: str | None, known: str | None) -> set[str]:
    """The decimal marks that the columns show."""
    shown = [(kind.mark, kind) for kind in kinds if kind.mark]
    marks = {mark for mark, kind in shown if not kind.needs_mark} | ({known} if known else set())
    # 1,2 may be a list of two answers, where commas are the delimiter or points the decimal mark.
    if marks or delimiter == ",":
        return marks
    return {mark for mark, kind in shown if delimiter == ";" or not kind.grouped}


def _waits(kind: Kind, mark: str | None, usual: str | None) -> bool:
    """Whether a column is to be judged again, now that the file's decimal mark is known."""
    if kind is POINT_OR_THOUSANDS:
        return usual is not None
    if kind.doubt:
        return kind.needs_mark and mark is not None
    return kind.needs_mark and kind.mark != mark


def _note_spoiled(text: Table, names: list[str], mark: str) -> None:
    """Point out a column that is text because of a few values or a unit, among numbers."""
    pattern = number_pattern(mark, codes=True)
    rows = text.session.rows(f"from {text.sql} limit 100") if names else []
    for name in names:
        bare = [_UNIT.sub(r"\1", row[name].strip()) for row in rows if row[name]]
        fits = [bool(re.fullmatch(f"{pattern}|{_GROUPED}", value)) for value in bare]
        misfits = (
            text.first_text(name, f"not regexp_full_match(trim(assay_value), {literal(usual)})")
            for usual in (f"{pattern}|{_GROUPED}", pattern)
        )
        if 2 * sum(fits) > len(fits) and (odd := next(filter(None, misfits), None)):
            note(f"{text.files[0]}: the column {name!r} is text, since it holds {odd[:60]!r}.")


def _words_in(text: Table, names: list[str]) -> dict[str, list[str]]:
    """The usual words for missing that each column holds."""
    if not names:
        return {}
    value = f"columns([{', '.join(map(literal, names))}])"
    pattern = literal(f" *({'|'.join(map(re.escape, MISSING_WORDS))}) *")
    word = f"if(regexp_full_match({value}, {pattern}), trim({value}), null)"
    (row,) = text.session.rows(f"select list(distinct {word}) as '\\0' from {text.sql}")
    found = {name: set(words or ()) - {None} for name, words in row.items()}
    return {name: sorted(words) for name, words in found.items() if words}


def _with_words_missing(text: Table, words: dict[str, list[str]], typed: Collection[str]) -> Table:
    """A word that means missing among numbers, dates or booleans means it in the whole file."""
    used = {word for name in typed for word in words[name]}
    missing = {name: sorted(used.intersection(found)) for name, found in words.items()}
    for name in missing.keys() - set(typed):
        if "NA" in missing[name] and _holds_countries(text, name):
            missing[name].remove("NA")
    if spelled := sorted(used - {""}):
        where = [name for name, found in missing.items() if set(found) - {""}]
        note(
            f"{text.files[0]}: {' and '.join(spelled)} read as missing in {_listed(where)}."
            " --text keeps a column as it is written."
        )
    return _as_missing(text, missing)


def _holds_countries(text: Table, name: str) -> bool:
    """NA is also Namibia and North America, among other codes of two capitals."""
    other = text.first_text(name, "not regexp_full_match(assay_value, '[A-Z]{2}')")
    return other is None and text.first_text(name, "assay_value <> 'NA'") is not None


def _as_missing(text: Table, words: Mapping[str, Collection[str]]) -> Table:
    values = []
    for name, listed in words.items():
        if listed:
            column, all_words = identifier(name), f"[{', '.join(map(literal, listed))}]"
            is_word = " or ".join(
                f"list_contains({all_words}, {value})" for value in (column, f"trim({column})")
            )
            values.append(f"if({is_word}, null, {column}) as {column}")
    if not values:
        return text
    return replace(text, sql=f"(select * replace ({', '.join(values)}) from {text.sql})")


def _codes(text: Table, name: str, kind: Kind) -> bool:
    """Whether a column that could be read as numbers holds codes."""
    if kind.grouped:
        return text.first_text(name, _UNLIKE_A_CODE) is None
    if kind.type != "DOUBLE" or kind.doubt:
        return False
    # Most columns are ruled out by their first rows, or by this one scan.
    padded = "regexp_matches(assay_value, '[.,][0-9]+0 *$')"
    if not text.first_text(name, f"({_UNLIKE_A_VERSION} or {padded})"):
        return False
    if text.first_text(name, _UNLIKE_A_VERSION):
        return False
    if pair := two_spellings(text.session, text.sql, name):
        note(
            f"{text.files[0]}: the column {name!r} holds both {pair[0]} and {pair[1]}, so it is"
            " kept as text. --number reads it as numbers."
        )
    return pair is not None


def _listed(names: list[str]) -> str:
    more = f" and {len(names) - 5} more" if len(names) > 5 else ""
    return ", ".join(map(repr, names[:5])) + more
