import datetime
import decimal

import numpy as np
import pyarrow as pa
from tests.engines.case import Case, Query, spelled

_RANDOM = np.random.default_rng(0)
_ROWS = np.arange(900)
_SITE = _RANDOM.integers(0, 4, 900)
_AGE = _RANDOM.integers(18, 90, 900)
_SHARE = np.where(_ROWS % 10 == 0, np.nan, _RANDOM.random(900))
_DAYS = _RANDOM.integers(0, 400, 900)
_START = datetime.datetime(2023, 1, 1, tzinfo=datetime.UTC)

_CONSTANTS = {f"c{i}": [True] * 900 for i in range(15)}

TABLES = {
    "slices_scores": pa.table(
        {
            "item": _ROWS // 2,
            "site": [["a", "it's \\ $", None, "B"][i] for i in _SITE],
            "age": _AGE,
            "share": _SHARE,
            "price": [decimal.Decimal(int(i % 3)) / 4 for i in _ROWS],
            "day": [_START.date() + datetime.timedelta(int(i)) for i in _DAYS],
            "flag": _ROWS % 7 < 3,
            "ok": _RANDOM.random(900) > np.where((_SITE == 1) & (_AGE >= 54), 0.9, 0.1),
            "loss": _RANDOM.lognormal(size=900) + 3 * np.isnan(_SHARE) + 2 * (_DAYS > 340),
            **_CONSTANTS,
        }
    )
}


def _figures(name, **arguments):
    """`condition` is in each engine's own SQL, so it is left out."""
    named = ", ".join(f"{name}={spelled(value)}" for name, value in arguments.items())
    source = f"{{'sql': table('slices_scores'), 'column_types': {spelled(_TYPES)} }}"
    return Query(
        name,
        "select metric, stratum, n, point, low, high, rest, p_adjusted"
        f" from ({{{{ assay.weak_slices({source}, {named}) }}}}\n) as found",
    )


_TYPES = {"site": "text", "age": "bigint", "share": "double", "price": "decimal(3,2)"}
_TYPES |= {"day": "date", "flag": "boolean"} | dict.fromkeys(_CONSTANTS, "boolean")

CASES = [
    _figures("slices_found", rates="ok", means="loss", over=list(_TYPES)[:6]),
    _figures("slices_by_unit", rates="ok", over=["site", "age", "flag"], depth=3, unit="item"),
    _figures("slices_wide", rates="ok", over=["site", "age", *_CONSTANTS]),
    Case(
        "slices_none",
        "weak_slices",
        "slices_scores",
        {"rates": "flag", "over": "site", "higher_is_better": True},
    ),
    Case(
        "slices_no_rate",
        "weak_slices",
        "slices_scores",
        {"rates": "age", "over": "site", "higher_is_better": True},
        error="the rate 'age' holds the value",
    ),
]
