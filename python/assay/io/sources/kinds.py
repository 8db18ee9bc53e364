"""What a column of text may turn out to hold, and how each kind of value is written."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from assay.io.sources.options import Csv, option
from assay.runtime.macros import literal

Sql = Callable[[str], str]

ISO_DATE = r"\d{4}-\d\d-\d\d|\d{4}/\d\d?/\d\d?"
ISO_TIMESTAMP = rf"({ISO_DATE})([T ]\d\d?:\d\d(:\d\d(\.\d{{1,6}}0*)?)?)?"
ZONE = r"Z| UTC|[-+]\d\d(:?\d\d)?"
DECIMAL = "DECIMAL"
"""Stands for the narrowest decimal type, which only the whole column can tell."""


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


def csv_kinds(options: Csv, *, codes: bool = False) -> list[Kind]:
    """In order of preference. With `codes`, leading zeros do not make a number text."""
    numbers = number_kinds(options.decimal or ".", codes=codes)
    if options.delimiter == ";" and options.decimal is None:
        numbers.insert(1, _POINT_OR_THOUSANDS)
    return [*date_kinds(options), BOOLEAN, *numbers, *_other_dates()]


def number_pattern(mark: str, *, codes: bool = False) -> str:
    point = re.escape(mark)
    return (
        rf"(({_whole(codes)})({point}\d*)?|[-+]?{point}\d+)([eE][-+]?\d{{1,3}})?"
        r"|NaN|nan|[-+]?(inf|Inf|INF|Infinity)"
    )


def number_kinds(mark: str, *, codes: bool = False) -> list[Kind]:
    def pointed(text: str) -> str:
        return text if mark == "." else f"replace({text}, ',', '.')"

    def double(text: str) -> str:
        return f"try_cast({pointed(text)} as double)"

    def plain_double(text: str) -> str:
        # The cast also takes 1_000, +1, 01 and words, which the pattern has to judge.
        return (
            f"strlen({text}) <= 18 and abs({double(text)}) < 1e9 and not contains({text}, '_')"
            f" and (({text} >= '1' and {text} < ':') or ({text} >= '-1' and {text} < '-:')"
            f" or starts_with({text}, '0{mark}') or starts_with({text}, '-0{mark}'))"
            + ("" if mark == "." else f" and not contains({text}, '.')")
        )

    def exact_double(text: str) -> str:
        # Up to 17 digits are how programs print a double. More must be those of the double itself.
        digits = f"trim({pointed(text)}, ' +')"
        places = f"cast(strlen(split_part({digits}, '.', 2)) as varchar)"
        return (
            f"case when strlen({text}) <= 15 or contains(lower({text}), 'e') then true"
            f" when abs({double(text)}) < 1e9 and strlen(ltrim({digits}, '-0.')) <= 18 then true"
            f" else {digits} in (cast({double(text)} as varchar),"
            f" printf('%.' || {places} || 'f', {double(text)})) end"
        )

    whole = _whole(codes)
    return [
        Kind("BIGINT", whole, _cast("bigint"), plain=_spelled_as("bigint")),
        Kind("DECIMAL(38,0)", whole, _cast("decimal(38, 0)")),
        Kind("DOUBLE", number_pattern(mark, codes=codes), double, exact_double, plain_double),
        Kind(DECIMAL, rf"({whole})({re.escape(mark)}\d+)?", lambda text: f"trim({pointed(text)})"),
    ]


def date_kinds(options: Csv) -> list[Kind]:
    """An empty column, the user's formats, and ISO 8601."""
    zoned = rf"({ISO_DATE})[T ]\d\d:\d\d(:\d\d(\.\d{{1,6}}0*)?)?({ZONE})"
    return [
        NOTHING,
        *(_formatted(".*", [format]) for format in options.date_format),
        Kind("DATE", ISO_DATE, _cast("date"), plain=_spelled_as("date", 10)),
        Kind("TIMESTAMP", ISO_TIMESTAMP, _cast("timestamp"), plain=_spelled_as("timestamp", 19)),
        Kind("TIMESTAMP WITH TIME ZONE", zoned, _cast("timestamptz")),
        Kind(
            "TIMESTAMP_NS", rf"({ISO_DATE})[T ]\d\d:\d\d:\d\d(\.\d{{1,9}})?", _cast("timestamp_ns")
        ),
    ]


def _other_dates() -> list[Kind]:
    """Dates that start with the day or the month. One value past the 12th settles which."""
    kinds = []
    time = r"( \d\d?:\d\d(:\d\d)?( [AP]M)?)?"
    for clock, times in [
        ("", [""]),
        (time, ["", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p"]),
    ]:
        for mark in "/.-":
            pattern = re.escape(mark).join([r"\d\d?", r"\d\d?", r"\d{4}"]) + clock
            day, month = (
                _formatted(pattern, [order.replace("/", mark) + time for time in times])
                for order in ("%d/%m/%Y", "%m/%d/%Y")
            )
            kinds += [_either(day, month), day, month]
    named = [
        format.replace("%b", month)
        for format in ("%d %b %Y", "%d-%b-%Y", "%b %d, %Y", "%b %d %Y")
        for month in ("%b", "%B")
    ]
    return [
        *kinds,
        _formatted(r"(\d\d?[- ][A-Za-z]+[- ]|[A-Za-z]+ \d\d?,? )\d{4}", named),
        Kind("DATE", rf"\d\d?/\d\d?/\d\d{time}|\d\d\.\d\d\.\d\d", str, doubt=_which_date),
    ]


def _either(day: Kind, month: Kind) -> Kind:
    return Kind(
        day.type,
        day.pattern,
        day.read,
        exact=lambda text: f"{month.read(text)} is not null",
        doubt=_which_date,
    )


def _formatted(pattern: str, formats: list[str]) -> Kind:
    codes = set(re.findall(r"%-?(.)", "".join(formats)))
    kind = "TIMESTAMP" if codes & set("HIMSTXcfgn") else "DATE"
    kind = "TIMESTAMP WITH TIME ZONE" if codes & set("zZ") else kind

    def read(text: str) -> str:
        return f"cast(try_strptime(trim({text}), [{', '.join(map(literal, formats))}]) as {kind})"

    # %Y would take 24 for the year 24.
    return Kind(kind, pattern, read, exact=lambda text: f"year({read(text)}) >= 100")


def _which_date(column: str, value: str) -> str:
    date, _, clock = value.strip().partition(" ")
    mark = date.strip("0123456789")[0]
    time = ":".join(["%I" if "M" in clock else "%H", "%M", "%S"][: clock.count(":") + 1])
    rest = ("%Y" if date[-4:].isdigit() else "%y") + (f" {time}" if clock else "")
    rest += " %p" if "M" in clock else ""
    day_first, month_first = mark.join(["%d", "%m", rest]), mark.join(["%m", "%d", rest])
    return (
        f"the column {column!r} holds dates such as {value!r}, which could be day or month first."
        f" Pass {option('date_format', day_first)} for day first, {month_first!r} for month first,"
        f" or {option('text', column)} to leave them as text."
    )


_POINT_OR_THOUSANDS = Kind(
    "DOUBLE",
    r"-?[1-9]\d{0,2}(\.\d{3})*|0",
    str,
    doubt=lambda column, value: (
        f"in the column {column!r}, the point in {value!r} could be a decimal mark or could group"
        f" thousands. Pass {option('decimal', '.')}, or save the file without grouping."
    ),
)


def _whole(codes: bool) -> str:
    """007 is a code, and +442079460000 a telephone number."""
    return r"[-+]?\d+" if codes else r"-?(0|[1-9]\d*)|\+(0|[1-9]\d{0,5})"


def _cast(type: str) -> Sql:
    return lambda text: f"try_cast({text} as {type})"


def _spelled_as(type: str, length: int | None = None) -> Sql:
    return lambda text: (
        f"cast(try_cast({text} as {type}) as varchar) = {text}"
        + (f" and strlen({text}) = {length}" if length else "")
    )
