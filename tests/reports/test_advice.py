import pytest

from assay.reports.advice import Findings, advice

PLAN = {"version": "c", "strategy": "drop_each", "check_name": "c", "series": None}
EFFECT = {
    "variant": "c",
    "metric": "score",
    "n_removed": 1200,
    "control": "control_1200",
    "verdict": "helps",
    "delta": 2,
    "low": 1,
    "high": 3,
    "full_low": 0.5,
    "full_high": 2.5,
    "paired_p_adjusted": 0.001,
}


def advise(higher_is_better=True, repeats=5, others=(), **effect):
    tables = {"plan": [PLAN], "effects": [EFFECT | effect, *others]}
    (piece,) = advice(Findings(tables, "score", {"score": higher_is_better}, repeats))
    return f"{piece.action}. {piece.sentence}"


def test_a_check_that_helps():
    assert advise() == (
        "Remove the rows. Removing 1,200 rows raises score by 2.0 (95% CI 1.0 to 3.0), "
        "compared with removing as many at random."
    )


@pytest.mark.parametrize(
    ("changes", "action", "words"),
    [
        ({"full_low": -0.1}, "Keep the rows", "not recommended"),
        (
            {"higher_is_better": False, "delta": -2, "low": -3, "high": -1},
            "Keep",
            "not recommended",
        ),
        (
            {"verdict": "hurts", "delta": -2, "low": -4, "high": -1},
            "Keep",
            "2.0 (95% CI 1.0 to 4.0)",
        ),
        ({"verdict": "inconclusive"}, "No clear effect", "More repeats may settle it"),
        ({"verdict": "inconclusive"}, "No clear effect", "could be chance"),
        ({"verdict": None, "low": None, "high": None, "repeats": 1}, "No verdict", "three repeats"),
        ({"control": "full"}, "Remove the rows", "compared with keeping them"),
        (
            {"others": [EFFECT | {"metric": "recall", "verdict": "hurts"}]},
            "Remove with care",
            "hurts the metric recall",
        ),
    ],
)
def test_what_changes_the_advice(changes, action, words):
    assert advise(**changes).startswith(action)
    assert words in advise(**changes)


def test_a_study_gets_one_piece_per_question(result, hostile):
    pieces = advice(result.findings())
    assert [piece.action for piece in pieces] == [
        "Remove with care",
        "Remove with care",
        "No clear effect",
        "Remove with care",
        "No clear effect",
        "Remove with care",
        "Guard against it",
    ]
    assert [piece.subject for piece in pieces[:5]] == [
        "in_range",
        "not_huge",
        "idle",
        "all",
        f"site={hostile}",
    ]
    assert "adds nothing clear to the other checks" in pieces[0].sentence
