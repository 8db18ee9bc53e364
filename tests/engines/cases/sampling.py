"""The same seed draws the same rows on every engine."""

import pyarrow as pa
from tests.engines.case import Case, DataTest, Query, Ref

HALVES = {"a": 0.5, "b": 0.5}
THREE = {"train": 0.6, "it's": 0.25, "${x}\\": 0.15}
NUMERALS = ["7", "07", "+7", " 7", "7\n", "7.0", "-0", "0", "-7", str(2**63), str(-(2**63)), ""]
KEYS = ["'id'", "'big_id'", "'text_id'", "'day'", "'moment'", "'instant'", "'part', 'item'"]
KEYS += ["'score'", "'extreme'", "'single'", "'price'", "'flag'", "'text'"]
NUMBERS = ", ".join(f"{{{{ assay._key_number([{key}]) }}}} as n{i}" for i, key in enumerate(KEYS))

TABLES = {
    "sampling_numerals": pa.table({"id": NUMERALS}),
    "sampling_earlier": pa.table(
        {"id": range(-30, 10), "patient": range(40), "fold": [1, 1, 1, 2, 3] * 8}
    ),
    "sampling_padded": pa.table(
        {"id": [f"{i:04}" for i in range(10)], "fold": [1, 1, 1, 2, 3] * 2}
    ),
    "sampling_strangers": pa.table({"id": ["x", "y"], "fold": [1, 2]}),
    "sampling_uneven": pa.table(
        {
            "g": [i * i // 1500 for i in range(300)],
            "y": [i * 7 % 11 // 4 for i in range(300)],
            "split": ["test" if i < 70 else "train" for i in range(300)],
        }
    ),
}

CASES = [
    Query("sampling_key_numbers", f"select id, {NUMBERS} from {{{{ table('awkward') }}}}"),
    Case("sampling_numeral_keys", "folds", "sampling_numerals", {"k": 12, "key": "id"}),
    Case(
        "sampling_split",
        "split",
        "awkward",
        {"shares": THREE, "by": ["site", "select"], "key": "big_id", "seed": 7},
    ),
    Case(
        "sampling_tied_strata",
        "split",
        "awkward",
        {"shares": HALVES, "by": ["text", "score"], "key": ["part", "item"]},
    ),
    Case("sampling_ordered", "split", "awkward", {"shares": THREE, "order_by": "instant"}),
    Case(
        "sampling_ordered_strata",
        "split",
        "awkward",
        {"shares": THREE, "by": "site", "order_by": ["Mixed Case", {"t": "text_id"}], "key": "id"},
    ),
    Case(
        "sampling_unordered",
        "split",
        "awkward",
        {"shares": HALVES, "order_by": "score"},
        error="order_by score is missing",
    ),
    Case("sampling_one_row", "split", "one_row", {"shares": THREE, "key": "id"}),
    Case("sampling_no_rows", "split", "no_rows", {"shares": HALVES, "by": "site", "key": "id"}),
    Case(
        "sampling_bins",
        "folds",
        "awkward",
        {"k": 4, "bins": {"score": 3, "extreme": 5, "nothing": 2}, "key": "text_id"},
    ),
    Case(
        "sampling_share",
        "sample",
        "awkward",
        {"share": 0.31, "by": {"low": "id < 0"}, "key": "day"},
    ),
    Case(
        "sampling_bounds",
        "sample",
        "awkward",
        {"n": 50, "by": ["site", "flag"], "key": "id", "min_per_stratum": 3, "max_per_stratum": 9},
    ),
    Case(
        "sampling_equal",
        "quotas",
        "awkward",
        {"n": 90, "by": ["Mixed Case", "flag"], "allocation": "equal"},
    ),
    Case(
        "sampling_listed",
        "quotas",
        "awkward",
        {"by": "flag", "allocation": {"true": 500, "(unset)": 2}},
    ),
    Case(
        "sampling_previous",
        "folds",
        "awkward",
        {"k": 3, "by": "site", "key": "id", "previous": Ref("sampling_earlier")},
    ),
    Case("sampling_groups", "folds", "sampling_uneven", {"k": 3, "by": "y", "group": "g"}),
    Case(
        "sampling_pure_groups",
        "folds",
        "sampling_uneven",
        {"k": 4, "by": {"h": "g % 7"}, "group": "g"},
    ),
    Case(
        "sampling_labels",
        "split",
        "awkward",
        {"shares": HALVES, "labels": ["flag", "hit"], "key": "id"},
    ),
    Case(
        "sampling_minimum",
        "split",
        "awkward",
        {"shares": THREE, "by": ["site", "hit"], "key": "id", "min_per_stratum": 2},
    ),
    Case(
        "sampling_date_bins",
        "folds",
        "awkward",
        {"k": 2, "bins": {"day": 2, "moment": 3, "instant": 5}, "key": "id"},
    ),
    Query(
        "sampling_untyped_bins",
        "with t as (select * from {{ table('awkward') }}) select * from ("
        "{{ assay.quotas('t', n=50, bins={'day': 2, 'instant': 3, 'score': 2, 'id': 2}) }}) as q",
    ),
    Case(
        "sampling_respelled",
        "folds",
        "awkward",
        {"k": 3, "key": "id", "previous": Ref("sampling_padded")},
    ),
    Case(
        "sampling_unmatched",
        "folds",
        "awkward",
        {"k": 3, "key": "id", "previous": Ref("sampling_strangers")},
        error="previous matches no row",
    ),
    Case(
        "sampling_previous_groups",
        "folds",
        "awkward",
        {"k": 3, "by": "site", "group": "id", "previous": Ref("sampling_earlier")},
    ),
    Case(
        "sampling_repeated_key",
        "sample",
        "awkward",
        {"n": 5, "key": "patient"},
        error="key patient=.* is repeated",
    ),
    Case(
        "sampling_missing_key",
        "sample",
        "awkward",
        {"n": 5, "key": ["id", "score"]},
        error="is missing",
    ),
    Case(
        "sampling_too_many",
        "sample",
        "awkward",
        {"n": 121, "key": "id"},
        error="121 rows from a table of 120",
    ),
    Case(
        "sampling_too_few_rows",
        "folds",
        "no_rows",
        {"k": 2, "key": "id"},
        error="2 folds from 0 rows",
    ),
    DataTest(
        "sampling_mix_kept",
        "keeps_mix",
        "sampling_split",
        {"by": ["site", "select"], "tolerance": 0},
    ),
    DataTest(
        "sampling_mix_lost", "keeps_mix", "sampling_uneven", {"bins": {"g": 2}}, status="fail"
    ),
    DataTest(
        "sampling_no_leak", "no_leakage", "sampling_groups", {"key": "g", "column_name": "fold"}
    ),
    DataTest("sampling_leak", "no_leakage", "sampling_split", {"key": "patient"}, status="fail"),
    DataTest(
        "sampling_leak_between",
        "no_leakage",
        "awkward",
        {"key": "id", "to": Ref("sampling_earlier")},
        status="fail",
    ),
]
