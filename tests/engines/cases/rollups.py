import pyarrow as pa
from tests.engines.case import Case, DataTest, Query, Ref

_ITEMS = range(90)

TABLES = {
    "rollup_scores": pa.table(
        {
            "item": [i // 3 for i in _ITEMS],
            "replicate": [i % 3 for i in _ITEMS],
            "site": [["a", "b", None][i // 3 % 3] for i in _ITEMS],
            "ok": [i * i % 11 < 6 for i in _ITEMS],
            "far": [1e9 + i * i % 31 for i in _ITEMS],
            "tiny": [10.0 ** -(i * 3) for i in _ITEMS],
            "weight": [i * i % 7 / 2 for i in _ITEMS],
            "said": [i % 3 > 0 for i in _ITEMS],
            "guess": [["a", "b", "c", None][i % 4] for i in _ITEMS],
            "confidence": [i * 7 % 21 / 20 if i % 13 else None for i in _ITEMS],
        }
    ),
    "rollup_rescored": pa.table(
        {
            "item": range(5, 40),
            "site": ["b"] * 35,
            "ok": [i % 4 > 0 for i in range(35)],
            "far": [1e9 + i for i in range(35)],
        }
    ),
}

_METRICS = {"rates": ["flag", "hit"], "means": ["score", "price", "single", "nothing"]}
_SITES = [{"name": "site", "values": ["a", "b", "C", "it's"]}]
_SCORES = {"rates": "ok", "means": "far"}
_OF_CHANCES = ["accuracy", "macro_f1", "precision", "auc", "average_precision", "log_loss", "brier"]
_GATE = {"rate": "ok", "by": "site", "unit": "item"}

CASES = [
    Case("rollup_plain", "rollup", "awkward", {**_METRICS, "by": ["text", "Mixed Case"]}),
    Case(
        "rollup_options",
        "rollup",
        "awkward",
        {
            **_METRICS,
            "by": ["site", "select"],
            "unit": "patient",
            "confidence": 0.9,
            "strata": _SITES,
            "sets": [["site"], ["select", "site"]],
            "within": "part",
        },
    ),
    Case("rollup_extremes", "rollup", "rollup_scores", {"means": ["far", "tiny"], "by": "site"}),
    Case(
        "rollup_empty", "rollup", "no_rows", {**_METRICS, "by": ["site", "text"], "strata": _SITES}
    ),
    Case(
        "rollup_weighted",
        "rollup",
        "rollup_scores",
        {"rates": "ok", "means": ["far", "confidence"], "weight": "weight", "bins": {"item": 3}},
    ),
    Case(
        "rollup_weighted_units",
        "rollup",
        "rollup_scores",
        {**_SCORES, "by": "site", "weight": "weight", "unit": "item"},
    ),
    Case(
        "rollup_no_weight",
        "rollup",
        "rollup_scores",
        {"rates": "ok", "weight": "confidence"},
        error="Give every row a weight",
    ),
    Case(
        "rollup_many_means",
        "rollup",
        "rollup_scores",
        {"means": {f"m{i}": f"item + {i}" for i in range(64)}, "by": "site"},
    ),
    Case(
        "performance_of_chances",
        "performance",
        "rollup_scores",
        {
            "actual": "ok",
            "predicted": "confidence",
            "metrics": _OF_CHANCES,
            "by": "site",
            "weight": "weight",
        },
    ),
    Case(
        "performance_of_classes",
        "performance",
        "rollup_scores",
        {
            "actual": "site",
            "predicted": "guess",
            "metrics": ["balanced_accuracy", "f1", "recall"],
            "by": "said",
            "positive": "b",
            "unit": "item",
        },
    ),
    Case(
        "performance_of_numbers",
        "performance",
        "rollup_scores",
        {
            "actual": "weight",
            "predicted": "confidence",
            "metrics": ["mae", "rmse", "r2"],
            "by": "site",
        },
    ),
    Case(
        "performance_empty",
        "performance",
        "no_rows",
        {"actual": "flag", "predicted": "score", "metrics": ["f1", "auc"], "by": "site"},
    ),
    Case(
        "worst_performance",
        "worst_stratum",
        "performance_of_chances",
        {"metric": None, "keys": "site", "min_n": 10},
    ),
    Case(
        "compare_rates",
        "compare",
        "rollup_scores",
        {"after": Ref("rollup_rescored"), "key": "item", "rates": "ok"},
    ),
    Case(
        "compare_strangers",
        "compare",
        "rollup_scores",
        {
            "after": Ref("rollup_rescored"),
            "key": ["item", "far"],
            "rates": {"x": "case when item < 5 then ok end"},
        },
        error="no scored key in common",
    ),
    Case("rollup_one_row", "rollup", "one_row", _METRICS),
    Case("rollup_not_a_rate", "rollup", "awkward", {"rates": "price"}, error="A rate takes"),
    Case("rollup_infinite", "rollup", "awkward", {"means": "extreme"}, error="finite numbers"),
    Case(
        "rollup_undeclared",
        "rollup",
        "awkward",
        {"rates": "flag", "by": "site", "strata": [{"name": "site", "values": ["a", "b"]}]},
        error="is not declared",
    ),
    Case(
        "worst_of_all",
        "worst_stratum",
        "rollup_plain",
        {"metric": None, "keys": "Mixed Case", "min_n": 20},
    ),
    Case(
        "worst_within",
        "worst_stratum",
        "rollup_options",
        {
            "metric": "score",
            "keys": "site",
            "min_n": 6,
            "higher_is_better": False,
            "within": "part",
        },
    ),
    Case(
        "worst_unknown",
        "worst_stratum",
        "rollup_plain",
        {"metric": "x", "keys": "text", "higher_is_better": True},
        error="no metric",
    ),
    Case(
        "compare_runs",
        "compare",
        "rollup_scores",
        {"after": Ref("rollup_rescored"), "key": "item", **_SCORES, "by": "site"},
    ),
    Case(
        "calibration_by_site",
        "calibration",
        "rollup_scores",
        {"outcome": "ok", "confidence": "confidence", "by": "site", "unit": "item"},
    ),
    Case(
        "spread_by_site",
        "replicate_spread",
        "rollup_scores",
        {
            "replicate": "replicate",
            "rates": "ok",
            "means": "confidence",
            "by": "site",
            "key": "item",
        },
    ),
    Case("changed_answers", "changed_items", "rollup_scores", {"key": "item", **_SCORES}),
    Query(
        "student_t",
        "select item, replicate, {{ assay._t_p_value('item * item', '1 + replicate * 40') }} as p,"
        " {{ assay._t_quantile('greatest(tiny, 1e-30)', '1 + item') }} as t"
        " from {{ table('rollup_scores') }}",
    ),
    DataTest(
        "worst_is_enough", "worst_stratum_at_least", "rollup_scores", {**_GATE, "threshold": 0.2}
    ),
    DataTest(
        "worst_is_too_high",
        "worst_stratum_at_most",
        "rollup_scores",
        {"mean": "far", "by": "site", "threshold": 1e9},
        status="fail",
    ),
    DataTest(
        "worst_has_no_cell",
        "worst_stratum_at_least",
        "rollup_scores",
        {**_GATE, "threshold": 0, "min_n": 31},
        status="fail",
    ),
]
