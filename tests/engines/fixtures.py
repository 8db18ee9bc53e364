"""Inputs on which engines are likely to disagree."""

import datetime as dt
from decimal import Decimal
from itertools import cycle, islice

import pyarrow as pa

ROWS = 120
NAN, INF = float("nan"), float("inf")
TEXTS = [
    *["O'Brien", "a\\b", "${x}", 'say "hi"', "{{ x }}", "a;b --", "100%_", "a|b", "", " pad "],
    *["Hausa", "hausa", "Ọ̀yọ́", "日本語", "مرحبا", "🙂", "(unset)", "NaN", None],
]


def _cycled(values, kind=None):
    return pa.array(islice(cycle(values), ROWS), kind)


def _each(value, kind=None):
    return pa.array(map(value, range(ROWS)), kind)


_START = dt.datetime(2023, 12, 30, 22)

AWKWARD = pa.table(
    {
        # Each of these is a key, and so is the pair (part, item).
        "id": _each(lambda i: i * 37 % ROWS - 40, pa.int32()),
        "big_id": pa.array(
            [-(2**63), 2**63 - 1, *((-1) ** i * (2**53 + i * 2**55 + 1) for i in range(ROWS - 2))]
        ),
        "text_id": _each(lambda i: f"{TEXTS[i % 16]}{i}"),
        "day": _each(lambda i: _START.date() + dt.timedelta(days=i)),
        "moment": _each(lambda i: _START + dt.timedelta(hours=i, milliseconds=250 * i)),
        "instant": _each(lambda i: _START.replace(tzinfo=dt.UTC) + dt.timedelta(minutes=90 * i)),
        "part": _cycled(["a", "a|", "a\\"]),
        "item": _each(lambda i: ["|", "", "\\|"][i % 3] + str(i // 3)),
        # Strata and groups.
        "site": _cycled(["a", "a", "a", "b", "b", "C", None]),
        "text": _cycled(TEXTS),
        "patient": _each(lambda i: f"p{i // 3}"),
        "select": _cycled(["x", "y", "x", None, "x"]),
        "Mixed Case": _cycled([1, 2, 3, 1]),
        # Measures.
        "flag": _cycled([True, False, True, True, None, False, True, True, False, True, True]),
        "hit": _each(lambda i: int(i * i % 7 < 3), pa.int32()),
        "score": _each(lambda i: {5: None, 9: NAN}.get(i % 13, (i * 29 % 53) ** 2 / 64 - 3)),
        "extreme": _cycled([0.1, -0.0, 1.0, 1e7, 1e-5, 1e20, INF, -INF, NAN, None, -2.5]),
        "single": _cycled([0.1, 2.0, NAN, None, -1.5], pa.float32()),
        "price": _each(
            lambda i: Decimal(i * 35 % 900) / 100 if i % 17 else None, pa.decimal128(9, 2)
        ),
        "nothing": _cycled([None], pa.float64()),
    }
)

TABLES = {"awkward": AWKWARD, "no_rows": AWKWARD.slice(0, 0), "one_row": AWKWARD.slice(0, 1)}
