"""The ways in which numbers are written."""

import re
from dataclasses import replace

from assay.io.sources.kinds import DECIMAL, Kind, cast_to, spelled_as
from assay.io.sources.options import option
from assay.runtime.macros import literal

_SPACES = " \u00a0\u202f"


def _either_mark(sign: str, name: str) -> Kind:
    """Numbers such as 1.234, whose one sign is either a decimal mark or a group of thousands."""
    other = "," if sign == "." else "."
    return Kind(
        "DOUBLE",
        rf"-?[1-9]\d{{0,2}}([{sign}]\d{{3}})?|0",
        str,
        needs_mark=True,
        doubt=lambda column, value: (
            f"in the column {column!r}, the {name} in {value!r} could be a decimal mark or could"
            f" group thousands. Pass {option('decimal', sign)} for the first, or {other!r} for the"
            " second."
        ),
    )


POINT_OR_THOUSANDS = _either_mark(".", "point")
_COMMA_OR_THOUSANDS = _either_mark(",", "comma")


def numbers_with(mark: str, *, codes: bool = False) -> list[Kind]:
    """In order of preference. With `codes`, 007 and 713e1 are numbers too."""
    return [*plain_numbers(mark, codes=codes), *_grouped_numbers(mark)]


def numbers_with_any_mark(codes: bool) -> list[Kind]:
    """The same where the decimal mark is not known. A kind's `mark` is what the column shows."""
    points, commas = (
        [replace(kind, mark=mark) for kind in numbers_with(mark, codes=codes)[2:]] for mark in ".,"
    )
    # Alone, 1,5 and 100.200.300 could as well be a list and a code.
    commas[:3] = (replace(kind, needs_mark=True) for kind in commas[:3])
    whole = plain_numbers(".", codes=codes)[:2]
    return [*whole, POINT_OR_THOUSANDS, *points[:2], _COMMA_OR_THOUSANDS, *points[2:], *commas]


def number_pattern(mark: str, *, codes: bool = False) -> str:
    point, whole = re.escape(mark), _whole(codes)
    # Programs write an exponent with a sign, or after a point or a single digit. 713e1 is a code.
    bare = whole if codes else "[-+]?[1-9]"
    return (
        rf"(({whole}){point}\d*|[-+]?{point}\d+|{bare})([eE][-+]?\d{{1,3}})?"
        rf"|({whole})([eE][-+]\d{{1,3}})?|NaN|nan|[-+]?(inf|Inf|INF|Infinity)"
    )


def plain_numbers(mark: str, *, codes: bool = False) -> list[Kind]:
    def pointed(text: str) -> str:
        return text if mark == "." else f"replace({text}, ',', '.')"

    def double(text: str) -> str:
        return f"try_cast({pointed(text)} as double)"

    def plain_double(text: str) -> str:
        # The cast also takes 1_000, +1, 01 and words, which the pattern has to judge.
        return (
            f"strlen({text}) <= 18 and abs({double(text)}) < 1e9 and not contains({text}, '_')"
            f" and not contains({text}, 'e') and not contains({text}, 'E')"
            f" and (({text} >= '1' and {text} < ':') or ({text} >= '-1' and {text} < '-:')"
            f" or starts_with({text}, '0{mark}') or starts_with({text}, '-0{mark}'))"
            + ("" if mark == "." else f" and not contains({text}, '.')")
        )

    def exact_double(text: str) -> str:
        # Up to 17 digits are how programs print a double. More must be those of the double itself.
        digits = f"trim({pointed(text)}, ' +')"
        places = f"cast(strlen(split_part({digits}, '.', 2)) as varchar)"
        in_range = (
            f"isfinite({double(text)})"
            f" and ({double(text)} <> 0 or not regexp_matches({text}, '^[^eE]*[1-9]'))"
        )
        return (
            f"case when contains(lower({text}), 'e') then {'true' if codes else in_range}"
            f" when strlen({text}) <= 15 then true"
            f" when abs({double(text)}) < 1e9 and strlen(ltrim({digits}, '-0.')) <= 18 then true"
            f" else {digits} in (cast({double(text)} as varchar),"
            f" printf('%.' || {places} || 'f', {double(text)})) end"
        )

    whole = _whole(codes)
    return [
        Kind("BIGINT", whole, cast_to("bigint"), plain=spelled_as("bigint")),
        Kind("DECIMAL(38,0)", whole, cast_to("decimal(38, 0)")),
        Kind("DOUBLE", number_pattern(mark, codes=codes), double, exact_double, plain_double),
        Kind(DECIMAL, rf"({whole})({re.escape(mark)}\d+)?", lambda text: f"trim({pointed(text)})"),
    ]


def _grouped_numbers(mark: str) -> list[Kind]:
    """Numbers as a spreadsheet shows them: with groups of thousands, or typographic signs."""
    signs = ",'’" if mark == "." else "." + _SPACES
    digit, leading = "[0-9０-９]", "[1-9１-９]"
    whole = rf"[-−－]?([0０]|{leading}{digit}*|{leading}{digit}{{0,2}}([{signs}]{digit}{{3}})+)"
    fraction = rf"([{mark}{'．' if mark == '.' else ''}]{digit}+)?"

    def bare(text: str) -> str:
        return f"translate({text}, {literal('０１２３４５６７８９．−－' + signs)}, '0123456789.--')"

    integer, _, double, _ = plain_numbers(mark)
    return [
        replace(kind.through(bare), pattern=pattern, plain=None, grouped=True)
        for kind, pattern in [(integer, whole), (double, whole + fraction)]
    ]


def _whole(codes: bool) -> str:
    """007 is a code, and +442079460000 a telephone number."""
    return r"[-+]?\d+" if codes else r"-?(0|[1-9]\d*)|\+(0|[1-9]\d{0,5})"
