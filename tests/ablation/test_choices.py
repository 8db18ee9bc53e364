import numpy as np
import pyarrow as pa
import pytest
from tests.ablation.scored import bare, keyed, plan, query, repair, result
from tests.ablation.worlds import study, version_row

from assay.runtime.macros import render

DRAWS = 0.7 + np.array([0.001, -0.002, 0, 0.002, -0.001])
JITTER = np.array([0.004, -0.004, 0.002, 0, -0.002])


def chosen(scores, versions, checks, harms=(), more=(), **ablation):
    controls = {name: DRAWS for name in versions["version"].to_pylist() if name.startswith("not_")}
    given = {
        name: np.zeros(5) + value for name, value in ({"full": 0.7} | controls | scores).items()
    }
    parsed = study(checks, **{"metric": "accuracy"} | ablation)
    effects = result("_ablation_effects", [bare(given), *more], versions, None, parsed)
    cells = {f"cells_{number}": table for number, table in enumerate(harms)}
    sql = render("_ablation_choices", "effects", list(cells), "versions", parsed)
    return keyed(query(sql, effects=effects, versions=versions, **cells), "check_name")


def test_each_check_gets_one_action():
    scores = {
        "good": 0.8,
        "bad": 0.6,
        "tiny": 0.7,
        "open": 0.706,
        "costly": 0.69,
        "not_costly": DRAWS - 0.1,
    }
    idle = version_row("idle", 0, decides="idle", kind="variant", note="it removes no row")
    total = version_row(
        "total", 0, 900, decides="total", kind="variant", note="it removes every row"
    )
    sized = dict.fromkeys(["good", "bad", "tiny", "open", "costly"], 50)
    checks = [*sized, "idle", "total", "untried"]
    found = chosen(scores, plan(sized, idle, total), checks, tolerance=0.01)
    assert {name: (row["action"], row["variant"]) for name, row in found.items()} == {
        "good": ("remove", "good"),
        "bad": ("keep", "bad"),
        "tiny": ("keep", "tiny"),
        "open": ("undecided", "open"),
        "costly": ("undecided", "costly"),
        "idle": ("keep", None),
        "total": ("undecided", None),
        "untried": ("undecided", None),
    }
    assert list(found) == checks
    assert (found["good"]["delta"], found["good"]["harms"]) == (pytest.approx(0.1), None)
    assert "not clearly the full table" in found["costly"]["reason"]
    assert found["idle"]["reason"] == "No training row fails it."
    assert "drop_each" in found["untried"]["reason"]


@pytest.mark.parametrize(
    ("removed", "repaired", "action", "variant"),
    [
        (0.8, 0.799, "repair", "fix"),
        (0.8, 0.75, "remove", "a"),
        (0.6, 0.75, "repair", "fix"),
        (0.6, 0.701, "undecided", "fix"),
        (0.6, 0.6, "keep", "a"),
    ],
)
def test_the_best_action_wins_and_a_tie_goes_to_fewer_lost_rows(removed, repaired, action, variant):
    scores = {"a": removed + JITTER, "fix": repaired + JITTER * 2}
    found = chosen(scores, plan({"a": 50}, repair("fix", "a")), ["a"])["a"]
    assert (found["action"], found["variant"]) == (action, variant)
    assert ("cannot be told apart" in found["reason"]) == (repaired == 0.799)


def test_of_the_settings_of_a_sweep_that_tie_the_one_that_removes_fewest_is_preferred():
    settings = {
        "max=120": (489, 0.801),
        "max=300": (200, 0.8),
        "max=600": (144, 0.799),
        "max=900": (9, 0.74),
    }
    swept = [
        version_row(name, 0, size, "not_a", series="max", decides=None)
        for name, (size, _) in settings.items()
    ]
    scores = {name: score + JITTER for name, (_, score) in settings.items()}
    scores |= {"full": [0.7] * 5, "not_a": DRAWS}
    versions = plan({}, *swept, version_row("not_a", 0, 50))
    found = result("_ablation_effects", bare(scores), versions, None, study())
    assert found["preference"].to_pylist() == [3, 2, 1, None]


def cells(*rows):
    names = ["variant", "metric", "stratum", "delta", "verdict"]
    return pa.Table.from_pylist([dict(zip(names, row, strict=True)) for row in rows])


def test_harms_are_named_worst_first_unless_a_named_cell_covers_them():
    strata = cells(
        ("a", "accuracy", "reg=A", -0.07, "hurts"),
        ("a", "accuracy", "reg=A, dev=tv", -0.2, "hurts"),
        ("a", "accuracy", "reg=AB, dev=tv", -0.53, "hurts"),
        ("a", "accuracy", "dev=tv", -0.1, "inconclusive"),
        ("a", "auc", "reg=C", -0.9, "hurts"),
    )
    slices = cells(
        ("a", "accuracy", "age<30", -0.1, "hurts"), ("a", "accuracy", "reg=A", -0.07, "hurts")
    )
    auc = bare({"full": [0.7] * 5, "a": [0.5] * 5, "not_a": DRAWS}, "auc")
    found = chosen({"a": 0.8}, plan({"a": 50}), ["a"], [strata, slices], [auc])["a"]
    assert (found["action"], found["harms"]) == ("remove", "reg=AB, dev=tv; age<30; reg=A")
    assert "It hurts auc." in found["reason"]


def test_of_two_repairs_that_tie_the_one_that_harms_nobody_wins():
    versions = plan({"a": 50}, repair("harsh", "a"), repair("mild", "a"))
    harms = [cells(("harsh", "accuracy", "reg=A", -0.07, "hurts"))]
    found = chosen({"a": 0.7, "harsh": 0.8 + JITTER, "mild": 0.799}, versions, ["a"], harms)["a"]
    assert (found["variant"], found["harms"]) == ("mild", None)


def test_no_decision_is_made_without_a_direction_or_a_primary_metric():
    other = bare({"full": [0.7] * 5, "a": [0.8] * 5, "not_a": DRAWS}, "score")
    for metric, remedy in [("score", "higher_is_better"), (None, "several metrics")]:
        found = chosen({"a": 0.8}, plan({"a": 50}), ["a"], more=[other], metric=metric)["a"]
        assert (found["action"], remedy in found["reason"]) == ("undecided", True)
