"""Small tables, and ways to read a result."""

from collections import Counter

import pyarrow as pa

HALVES = {"a": 0.5, "b": 0.5}
EIGHTY = {"train": 0.8, "test": 0.2}


def strata(**sizes):
    """`strata(a=7, b=2)` is seven rows of stratum a and two of b, in the columns id and s."""
    values = [name for name, size in sizes.items() for _ in range(size)]
    return pa.table({"id": pa.array(range(len(values)), pa.int64()), "s": pa.array(values, "str")})


def column(relation, name):
    return relation.to_arrow_table()[name].to_pylist()


def counts(relation, *names):
    columns = [column(relation, name) for name in names]
    return Counter(zip(*columns, strict=True) if names[1:] else columns[0])


def parts(relation, key="id", part="split"):
    return dict(zip(column(relation, key), column(relation, part), strict=True))
