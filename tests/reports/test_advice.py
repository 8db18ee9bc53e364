import numpy as np
import pyarrow as pa
import pytest
from tests.reports.made import cell, findings, variant

import assay
from assay.cli.findings import show_findings
from assay.reports.advice import advice, on_checks
from assay.reports.overview import conclusions
from assay.reports.phrases import harms

OPEN = {"verdict": "inconclusive", "preference": None, "beats_full": False}
SPANS_ZERO = {"low": -1, "high": 5, "full_low": -1, "full_high": 5}
HURTS = {"verdict": "hurts", "preference": None, "delta": -2, "low": -4, "high": -1}
HURTS |= {"delta_vs_full": -2, "full_low": -3, "full_high": -1}
REPAIRS = {"n_removed": 0, "n_repaired": 12, "control": "full"}
REPAIRS["description"] = "set age to the median in the rows that fail c (age > 0)"


def said(*variants, **more):
    (piece,) = advice(findings(*variants, **more))
    return f"{piece.action}. {piece.sentence}"


def test_a_check_that_helps():
    assert said(variant(), action="remove") == (
        "Remove the rows. Removing 1,200 rows raises score by 2.0 (95% CI 1.0 to 3.0), "
        "compared with removing as many at random."
    )


def test_a_repair_says_what_it_sets():
    assert said(variant("c[median]", **REPAIRS), action="repair") == (
        "Repair the values. Setting age to the median in 12 rows raises score by 2.0"
        " (95% CI 1.0 to 3.0)."
    )


@pytest.mark.parametrize(
    ("changes", "decided", "action", "words"),
    [
        (HURTS, "keep", "Keep the rows", "lowers score by 2.0 (95% CI 1.0 to 4.0)"),
        ({}, "keep", "Keep the rows", "as many at random. The reason of the decision."),
        (OPEN | {"verdict": "negligible"}, "keep", "Keep the rows", "The tolerance is 4."),
        (OPEN | SPANS_ZERO, "undecided", "No clear effect", "Leave the rows as they are."),
        (OPEN, "undecided", "No clear effect", "could be chance"),
        (OPEN | {"verdict": "helps", "full_low": -1}, "undecided", "No clear", "not recommended"),
        (OPEN | {"verdict": None, "reason": "Why."}, "undecided", "No verdict", "random. Why."),
        ({"reason": "It holds for one test."}, "remove", "Remove the rows", "for one test."),
        ({"control": "full"}, "remove", "Remove the rows", "compared with keeping them"),
    ],
)
def test_the_decision_is_worded_and_never_made_again(changes, decided, action, words):
    study = {"ablation": {"tolerance": 4}}
    text = said(
        variant(**changes), action=decided, reason="The reason of the decision.", study=study
    )
    assert text.startswith(action)
    assert words in text
    assert "repeats" not in text


def test_a_figure_that_points_the_other_way_is_stated():
    effect = variant(**OPEN | SPANS_ZERO | {"delta_vs_full": -2, "full_low": -3, "full_high": -1})
    assert "Against the full table the change is -2.0" in said(effect, action="undecided")


def test_another_metric_that_is_hurt_calls_for_care():
    text = said(variant(), variant(metric="recall", **HURTS), action="remove")
    assert text.startswith("Remove with care")
    assert text.endswith("It hurts the metric recall.")


def test_the_worst_harm_comes_first_and_a_covered_cell_goes_unnamed():
    cells = [cell("reg=A", -7), cell("reg=A, dev=tv", -9), cell("reg=B, dev=tv", -53)]
    assert said(variant(), action="remove", stratum_effects=cells).endswith(
        "It hurts reg=B, dev=tv (-53.0, n=50); reg=A (-7.0, n=50)."
    )


def test_each_caveat_stands_by_its_claim():
    effect = variant(**OPEN, reason="About 9 repeats would settle it.")
    text = said(effect, action="undecided", stratum_effects=[cell("reg=A", -7)])
    assert "at random. Allowing for all that was tested, that could be chance. About 9" in text
    assert text.index("settle it") < text.index("It hurts reg=A")


def test_a_tied_sweep_names_the_preferred_setting_and_the_tie():
    points = [
        variant(f"c[max={limit}]", series="c[max]", setting=limit, n_removed=n, preference=rank)
        for limit, n, rank in [(120, 489, 3), (300, 200, 2), (600, 144, 1)]
    ]
    text = said(*points)
    assert "The setting to use is c[max=600]. Removing 144 rows" in text
    assert "It ties with c[max=120] (which removes 489 rows), c[max=300]" in text


def test_the_opening_does_not_contradict_a_sweep():
    sweep = variant("c[max=9]", series="c[max]", setting=9)
    found = findings(variant(**OPEN), sweep, action="undecided")
    answer = conclusions(found, on_checks(found))["In short"]
    assert "Leave the table" not in answer
    assert answer.endswith("See also the advice on c[max].")


def test_tables_without_decisions_get_findings_and_no_orders():
    newer = ("n_repaired", "beats_full", "preference", "settled_by", "needed", "reason")
    old = {name: value for name, value in variant().items() if name not in newer}
    assert said(old).startswith("Removal helps. Removing 1,200 rows raises score")
    assert said(old | {"series": "c[max]"}).startswith("Removal helps.")


def test_shapley_never_advises_removing_rows_that_help():
    def score(train, *, seed):
        kept = train["kind"].to_pylist()
        return (
            kept.count("good") - 5 * kept.count("bad") + np.random.default_rng(seed).normal(0, 0.1)
        )

    table = pa.table({"kind": ["good"] * 10 + ["bad"] * 10 + ["other"] * 380})
    checks = [{"name": f"not_{kind}", "column": "kind", "ne": kind} for kind in ("good", "bad")]
    study = assay.Ablation(table, checks, evaluate=score, higher_is_better=True).shapley()
    assert [piece[:2] for piece in advice(study.run().findings())] == [
        ("not_good", "Removal hurts"),
        ("not_bad", "Removal helps"),
        ("all", "Mixed"),
    ]


def test_a_study_gets_one_piece_per_question(result, hostile):
    assert [piece[:2] for piece in advice(result.findings())] == [
        ("in_range", "Remove with care"),
        ("not_huge", "Keep the rows"),
        ("idle", "No clear effect"),
        ("has_site", "Nothing to do"),
        ("all", "Removal helps"),
        (f"site={hostile}", "Removal helps"),
        ("in_range[max]", "Remove with care"),
        ("inject_sql_reading[rate]", "Guard against it"),
    ]


def test_the_harms_that_are_named_are_those_of_the_decision(result):
    found = result.findings()
    piece = on_checks(found)[0]
    (named,) = harms(found, piece.effect)
    assert named.startswith(found.row("decisions", check_name=piece.subject)["harms"] + " (")
    assert "Gain in all: error goes from" in repr(result)


def test_the_gain_in_all_is_that_of_the_actions_together():
    together = variant("recommended", mean=11.5, delta_vs_full=1.5, full_low=-0.5)
    found = findings(variant(), action="remove", recommended=[together])
    answers = conclusions(found, on_checks(found))
    assert answers["Gain in all"].startswith("score goes from 10 to 11.5: +1.5 (95% CI -0.5 to")
    assert answers["Gain in all"].endswith("the gain is not certain.")
    assert answers["Who loses"].startswith("Not tested.")


def test_a_study_with_repairs_prints_a_line_for_each_check(capsys):
    repairs = [variant(f"c[{name}]", **REPAIRS) for name in ("median", "mean", "missing")]
    together = variant("recommended")
    show_findings(findings(*repairs, together, action="repair", recommended=[together]))
    lines = capsys.readouterr().out.splitlines()
    assert " ".join(lines[2].split()) == "c - set age to the median +2.0 (+0.5 to +3.5)"
    assert lines[4].startswith("Gain in all: score goes from 10 to 12")
    assert len(lines) < 10


def test_a_study_with_nothing_to_test_says_so(capsys):
    show_findings(findings())
    assert capsys.readouterr().out.splitlines() == [
        "With the table as it is, score is 10 (higher is better), with 5 repeats.",
        "Leave the table as it is: there was nothing to test.",
    ]
