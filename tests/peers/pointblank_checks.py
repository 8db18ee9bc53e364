"""Failure counts beside pointblank's, on all 336,776 New York flights of 2013."""

import datetime as dt
import sys

import pointblank as pb
import polars as pl
from benchmarks.data import nycflights

import assay


def table(file):
    return pl.from_pandas(nycflights(file))


def pairs(planes):
    """Each check, then pointblank's method for it and that method's arguments."""
    july = dt.date(2013, 7, 1)
    for missing in ("fail", "pass"):
        on = {"column": "dep_delay", "missing": missing}
        tail = {"column": "tailnum", "missing": missing}
        lenient = {"na_pass": missing == "pass"}
        for kind in ("gt", "ge", "lt", "le", "eq", "ne"):
            yield {**on, kind: 0}, kind, ["dep_delay", 0], lenient
            other = pb.col("arr_delay")
            yield {**on, kind: {"column": "arr_delay"}}, kind, ["dep_delay", other], lenient
        for kind in ("between", "outside"):
            for sides in ((True, True), (True, False), (False, True), (False, False)):
                check = {**on, kind: [-5, 30], "inclusive": sides}
                yield check, kind, ["dep_delay", -5, 30, sides], lenient
        yield {**tail, "regex": r"\d{3}[A-Z]{2}"}, "regex", ["tailnum", r"\d{3}[A-Z]{2}"], lenient
        yield {**tail, "regex": r"N\d+", "full": True}, "regex", ["tailnum", r"^N\d+$"], lenient
        yield {**tail, "length": [6, 6]}, "str_len", ["tailnum", 6, 6], lenient
        yield {**tail, "not_in_set": ["N14228"]}, "not_in_set", ["tailnum", ["N14228"]], lenient
        yield {**tail, "in_table": planes}, "in_table", ["tailnum", planes, "tailnum"], lenient
        for kind in ("increasing", "decreasing"):
            for strictly in (True, False):
                options = {**lenient, "allow_stationary": not strictly}
                yield {**on, kind: True, "strictly": strictly}, kind, ["dep_delay"], options
    yield {"column": "date", "ge": july}, "ge", ["date", july], {}
    yield {"column": "tailnum", "in_set": ["N14228"]}, "in_set", ["tailnum", ["N14228"]], {}
    yield {"column": "dep_time", "not_null": True}, "not_null", ["dep_time"], {}
    yield {"column": "dep_time", "is_null": True}, "null", ["dep_time"], {}
    yield {"complete": ["tailnum", "air_time"]}, "rows_complete", [["tailnum", "air_time"]], {}
    same = ["date", "carrier", "flight"]
    yield {"unique": same, "keep": "none"}, "rows_distinct", [same], {}
    early = pl.col("arr_delay") < pl.col("dep_delay")
    yield {"expr": "arr_delay < dep_delay"}, "expr", [early], {}


def main():
    flights = table("flights.csv.zip").with_columns(date=pl.date("year", "month", "day"))
    differences = 0
    for check, method, arguments, options in pairs(table("planes.csv")):
        name = method if method.startswith("rows_") else f"col_vals_{method}"
        validation = getattr(pb.Validate(flights), name)(*arguments, **options)
        theirs = validation.interrogate(collect_extracts=False).n_failed(i=1, scalar=True)
        ((ours,),) = assay.check_summary(flights, [check]).select("failed").fetchall()
        differences += ours != theirs
        shown = {key: "planes" if key == "in_table" else value for key, value in check.items()}
        print(f"{'same' if ours == theirs else 'DIFFERENT':9} {ours:>7} {theirs:>7}  {shown}")
    sys.exit(f"{differences} counts differ." if differences else 0)


if __name__ == "__main__":
    main()
