"""Compares two tables, each given as its column names and its rows."""

import math
from collections import defaultdict


def assert_same_table(actual, expected):
    """The same columns, and the same rows as often, in any order. Floats may differ slightly."""
    # Trino stores every name in lower case.
    assert list(actual[0]) in (list(expected[0]), [name.lower() for name in expected[0]])
    unmatched = defaultdict(list)
    for row in expected[1]:
        unmatched[_exact_part(row)].append(row)
    extra = []
    for row in actual[1]:
        candidates = unmatched[_exact_part(row)]
        match = next((i for i, other in enumerate(candidates) if _floats_agree(row, other)), None)
        if match is None:
            extra.append(row)
        else:
            del candidates[match]
    absent = [row for rows in unmatched.values() for row in rows]
    if extra or absent:
        lines = [f"columns: {list(actual[0])}"]
        for label, rows in ("unexpected", extra), ("absent", absent):
            lines += [f"{len(rows)} {label}:", *sorted(map(repr, rows))[:4]]
        raise AssertionError("\n".join(lines))


def _exact_part(row):
    """With types, since Python holds True, 1 and Decimal(1) equal."""
    return tuple((type(value), None if isinstance(value, float) else value) for value in row)


def _floats_agree(row, other):
    return all(
        math.isclose(a, b, rel_tol=1e-9, abs_tol=1e-12) or (math.isnan(a) and math.isnan(b))
        for a, b in zip(row, other, strict=True)
        if isinstance(a, float)
    )
