"""The ways in which dates and timestamps are written."""

import re

from assay.io.sources.kinds import NOTHING, Kind, cast_to, spelled_as
from assay.io.sources.options import Csv, option
from assay.runtime.macros import literal

ISO_DATE = r"\d{4}-\d\d-\d\d|\d{4}/\d\d?/\d\d?"
ISO_TIMESTAMP = rf"({ISO_DATE})([T ]\d\d?:\d\d(:\d\d(\.\d{{1,6}}0*)?)?)?"
ZONE = r"Z| UTC|[-+]\d\d(:?\d\d)?"
_TIME = r"( \d\d?:\d\d(:\d\d)?( [AP]M)?)?"
_NAMED = r"(\d\d?[- ][A-Za-z]{3,9}[- ]|[A-Za-z]{3,9} \d\d?,? )\d{4}"


def date_kinds(options: Csv) -> list[Kind]:
    """An empty column, the user's formats, and ISO 8601."""
    zoned = rf"({ISO_DATE})[T ]\d\d:\d\d(:\d\d(\.\d{{1,6}}0*)?)?({ZONE})"
    return [
        NOTHING,
        *(_formatted(".*", [format]) for format in options.date_format),
        Kind("DATE", ISO_DATE, cast_to("date"), plain=spelled_as("date", 10)),
        Kind("TIMESTAMP", ISO_TIMESTAMP, cast_to("timestamp"), plain=spelled_as("timestamp", 19)),
        Kind("TIMESTAMP WITH TIME ZONE", zoned, cast_to("timestamptz")),
        Kind(
            "TIMESTAMP_NS",
            rf"({ISO_DATE})[T ]\d\d:\d\d:\d\d(\.\d{{1,9}})?",
            cast_to("timestamp_ns"),
        ),
        *([_formatted(".*", [*options.date_format, "%Y-%m-%d"])] if options.date_format else []),
    ]


def other_dates() -> list[Kind]:
    """Dates that start with the day or the month. One value past the 12th settles which."""
    kinds = []
    for clock, times in [
        ("", [""]),
        (_TIME, ["", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p"]),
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
        _formatted(_NAMED, named),
        Kind("DATE", rf"\d\d?/\d\d?/\d\d{_TIME}|\d\d\.\d\d\.\d\d", str, doubt=_which_date),
        *UNREAD_DATES,
    ]


def _either(day: Kind, month: Kind) -> Kind:
    return Kind(
        day.type,
        day.pattern,
        str,
        exact=lambda text: f"{day.read(text)} is not null and {month.read(text)} is not null",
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


def _which_spellings(column: str, value: str) -> str:
    return (
        f"the column {column!r} holds dates such as {value!r}. Pass each of their spellings,"
        f" as in {option('date_format', '%d/%m/%Y')}, or {option('text', column)} to"
        " leave them as text."
    )


UNREAD_DATES = [
    # One spelling, in which some day does not exist. As text it still sorts as dates do.
    Kind("VARCHAR", r"\d{4}-\d\d-\d\d([T ][\d:.]+)?", str),
    Kind(
        "DATE",
        rf"({ISO_TIMESTAMP})|(\d\d?[-./]\d\d?[-./]\d{{4}}|\d\d?/\d\d?/\d\d|{_NAMED}){_TIME}",
        str,
        doubt=_which_spellings,
    ),
]
"""For a column that looks like dates, and that no spelling has fitted."""
