"""What an audit settles before it trains: features, metric, checks and notes."""

import datetime as dt

import numpy as np
import pyarrow as pa
import pytest

import assay
from assay.ablation import audit
from assay.ablation.trainer import Trainer
from assay.io.sources import opened

N = 400


def table(**more):
    rng = np.random.default_rng(0)
    x, z = rng.normal(size=(2, N))
    return pa.table({"x": x, "z": z, "y": 3 * x + rng.normal(size=N)} | more)


def designed(rows, target="y", **options):
    with opened(rows, None) as source:
        found = audit.design(source, target, **options)
    ablation = found.settings["ablation"]
    return ablation | ablation["evaluate"]["sklearn"] | found.settings | {"notes": found.notes}


def test_what_names_the_rows_is_no_feature_and_what_gives_the_target_away_is_pointed_out():
    rng = np.random.default_rng(1)
    y = table()["y"].to_numpy()
    unread = {
        "row": np.arange(N),
        "kept_row": np.sort(rng.choice(3 * N, N, replace=False)),
        "customer_id": rng.integers(10**9, size=N),
        "name": [f"person {i}" for i in range(N)],
        "tags": [[1]] * N,
        "bytes": [b"a"] * N,
    }
    read = {
        "age": rng.integers(18, 90, N),
        "income": rng.integers(10**6, size=N),
        "reading": [f"{v:.5f}" if i % 50 else "?" for i, v in enumerate(rng.normal(size=N))],
        "strong": y + rng.normal(scale=0.2 * y.std(), size=N),
        "tax": np.exp(y),
    }
    found = designed(table(**unread, **read).sort_by("y"))
    assert found["features"] == ["x", "z", *read]
    assert [note.split()[0] for note in found["notes"] if "alone tells" in note] == ["tax"]
    assert all(name in " ".join(found["notes"]) for name in unread)


def test_a_rare_class_is_the_positive_one_and_is_not_judged_by_accuracy():
    is_rare = np.arange(N) % 40 == 0
    closed = [dt.date(2024, 1, 1 + i % 28) if rare else None for i, rare in enumerate(is_rare)]
    found = designed(table(y=np.where(is_rare, "fraud", "ok"), closed=closed))
    assert (found["scoring"], found["positive"]) == ("average_precision", "fraud")
    assert found["holdout"] == {"folds": 5, "by": ["y"]}
    assert [note.split()[0] for note in found["notes"] if "alone tells" in note] == ["closed"]


def test_a_group_or_an_order_shapes_the_holdout():
    rows = table(shop=np.arange(N) % 30)
    grouped = designed(rows, group="Shop")
    assert (grouped["holdout"], grouped["features"]) == (
        {"folds": 5, "group": ["shop"]},
        ["x", "z"],
    )
    assert designed(rows, order_by="z")["holdout"] == {"share": 0.25, "order_by": "z"}


def test_the_check_for_copies_is_never_left_out(monkeypatch):
    rows = table(z=np.where(np.arange(N) % 9, np.arange(N) / 7, -999.0))
    rows = pa.concat_tables([rows, rows[:50]])
    monkeypatch.setattr(audit, "MOST_CHECKS", 1)
    assert [check["name"] for check in designed(rows)["checks"]] == ["no_copies"]
    own = [{"name": "no_copies", "column": "x", "lt": 2}]
    assert designed(rows, checks=own)["checks"][1]["unique"] == ["x", "z"]


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        (table(), {"target": "why"}, "no column 'why'"),
        (table(), {"key": "y"}, "both the target and in the key"),
        (table(), {"features": ["x", "y"]}, "audit: the target 'y' is among the features"),
        (table(), {"estimator": "Rigde"}, "audit: .*Ridge"),
        (table(), {"metric": "rsme"}, "audit: .*rmse"),
        (table(), {"metric": "auc"}, "400 classes"),
        (table(), {"checks": [{"column": "w", "gt": 0}]}, "'w'"),
        (table(), {"group": "x", "order_by": "z"}, "only one of"),
        (table(), {"group": "w"}, "no column 'w'"),
        (table(), {"by": ["w"]}, "w"),
        (table(), {"workers": 0}, "workers"),
        (table()[:10], {}, "10 rows are too few"),
        (table().select(["y"]), {}, "no column can predict"),
        (table(y=[1] * N), {}, "one value"),
        (table(y=pa.nulls(N, pa.float64())), {}, "no row of the table has the target"),
        (table(y=list("abcd") * (N // 4)), {"metric": "auc"}, "audit: 'auc' is for two classes"),
        (table(k=[1] * N), {"key": "k"}, "key"),
    ],
)
def test_a_mistake_is_refused_before_any_training(rows, options, message, monkeypatch):
    monkeypatch.setattr(Trainer, "train", lambda *_: pytest.fail("It trained."))
    with pytest.raises(assay.AssayError, match=message):
        assay.audit(rows, **{"target": "y", "workers": 1} | options)
