"""`auto`, with the runner's loop played by hand."""

from collections import Counter

import numpy as np
import pyarrow as pa
import pytest
from tests.ablation.scored import SCORES, held, keyed, plan, repair, result
from tests.ablation.worlds import study, version_row

SIZES = {f"c{number}": 20 + 5 * number for number in range(20)}
GAINS = {"c3": 0.05, "c11": -0.04, "fix": 0.05}


def run(versions, score, holdout=None, ignores_seed=False, **ablation):
    """The effects at the end, each version's repeats, and the number of rounds."""
    parsed = study(**{"auto": True, "repeats": 20, "metric": "accuracy"} | ablation)
    wanted, rows, repeats, rounds = [("full", 0), ("full", 1)], [], Counter(), 0
    while wanted:
        for version, repeat in wanted:
            assert repeat == repeats[version]
            repeats[version] += 1
            values = np.atleast_1d(score(version, repeat))
            named = {"version": version, "repeat": repeat, "metric": "accuracy"}
            rows += [named | {"assay_row": holdout and i, "value": v} for i, v in enumerate(values)]
        given = pa.Table.from_pylist(rows, SCORES), versions, holdout, parsed
        wanted = list(keyed(result("_ablation_wanted", *given, ignores_seed), "version", "repeat"))
        rounds += 1
    return keyed(result("_ablation_effects", *given), "variant"), repeats, rounds


def scoring(noise):
    def score(version, repeat):
        drawn = version.startswith("not_")
        luck = np.random.default_rng([repeat * drawn, *version.encode()]).normal() * 0.001
        seeded = np.random.default_rng([repeat, 99, *version.encode()]).normal() * noise
        return 0.7 + GAINS.get(version, luck * (version != "full")) + seeded

    return score


@pytest.mark.parametrize(("noise", "most"), [(0, 205 // 3), (0.002, 205 // 2)])
@pytest.mark.parametrize("tolerance", [None, 0.02])
def test_two_checks_of_twenty_are_found_in_a_fraction_of_the_trainings(noise, most, tolerance):
    effects, repeats, rounds = run(
        plan(SIZES), scoring(noise), None, not noise, tolerance=tolerance
    )
    rest = dict.fromkeys(SIZES, "negligible" if tolerance else "inconclusive")
    assert {name: row["verdict"] for name, row in effects.items()} == rest | {
        "c3": "helps",
        "c11": "hurts",
    }
    trained = [count if noise or name.startswith("not_") else 1 for name, count in repeats.items()]
    assert sum(trained) + 1 <= most
    assert rounds <= 6
    unchecked = [row for name, row in effects.items() if not repeats[f"not_{name}"]]
    assert len(unchecked) >= 15
    assert {(row["control"], row["p_adjusted"]) for row in unchecked} == {("full", 1)}


def test_an_early_look_has_only_its_share_of_the_error_rate():
    effects, _, _ = run(plan({"c3": 50}), scoring(0))
    assert effects["c3"]["repeats"] == 5
    assert effects["c3"]["p_adjusted"] == pytest.approx(effects["c3"]["p"] / 0.2)


@pytest.mark.parametrize("most", [3, 7, 20])
def test_an_open_result_goes_on_to_the_last_look_and_no_further(most):
    def score(version, repeat):
        return {"full": 0.7, "a": 0.72 + 0.009 * (most == 3)}.get(
            version, 0.7 + 0.008 * (-1) ** repeat
        )

    effects, repeats, _ = run(plan({"a": 50}), score, repeats=most)
    assert (repeats, effects["a"]["verdict"]) == (
        dict.fromkeys(["full", "a", "not_a"], most),
        "inconclusive",
    )


def test_a_repair_gets_the_controls_of_its_check():
    effects, repeats, _ = run(plan({"c0": 50}, repair("fix", "c0")), scoring(0))
    assert (effects["fix"]["verdict"], repeats["not_c0"]) == ("helps", 5)


def test_an_injection_gets_five_repeats_whatever_it_shows():
    versions = plan({}, version_row("nulls", 0, 0, "full", action="corrupt"))
    assert run(versions, lambda version, repeat: 0.7)[1] == {"full": 5, "nulls": 5}


def test_a_change_in_one_cell_alone_gets_controls():
    sign = np.tile([1, -1], 100)

    def score(version, repeat):
        luck = np.random.default_rng([repeat, *version.encode()]).normal(size=200) * 0.01
        return 0.7 + luck + 0.1 * sign * (version == "a")

    given = plan({"a": 50, "b": 60}), score, held(site=sign)
    assert set(run(*given, holdout_kind="table")[1]) == {"full", "a", "b"}
    assert set(run(*given, holdout_kind="table", by=["site"])[1]) == {"full", "a", "b", "not_a"}
