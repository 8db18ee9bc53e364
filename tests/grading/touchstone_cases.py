"""Cards that are easily read in another way, each with the answer of Touchstone 0.8.

tests/peers/touchstone_records.py checks the answers against Touchstone itself.
"""

from typing import NamedTuple

REFUSED = "refused"


class Case(NamedTuple):
    records: list
    metric: dict
    answer: object
    """The levels that the grade lies between and the figure, or REFUSED."""
    refusal: str | None = None
    """Part of assay's message, if it refuses the card."""

    @property
    def card(self):
        rules = [
            {"level": level, "condition": "greater_equal_ci_lower", "threshold": threshold}
            for level, threshold in [("A", 0.9), ("B", 0.4), ("C", 0)]
        ]
        indicator = {"id": "x", "metric": {"name": "correct"} | self.metric, "assessment": rules}
        return {"score_card_name": "c", "levels": ["A", "B", "C"], "indicators": [indicator]}


def items(right, n, pack=None, **stratum):
    return [
        {"item_id": f"{stratum} {i}", "stratum": stratum, "outcome": {"correct": i < right}}
        | ({"pack_id": pack} if pack else {})
        for i in range(n)
    ]


PACKS = items(990, 990, "a") + items(0, 10, "b")
TIED = items(200, 200, zone="a", language="b") + items(30, 30, zone="b", language="a")
# As text, "a b, zone" comes before "a, zone".
PREFIXED = items(200, 200, zone="a", language="a b") + items(30, 30, zone="a", language="a")
LANGUAGES = items(200, 200, zone="a", language="en") + items(60, 100, zone="b", language="ha")
SURE = [item | {"score": {"confidence": 0.25}, "confidence": 1} for item in items(9, 9)]
SHOUTED = [item | {"outcome": {"Correct": False, "correct": True}} for item in items(9, 99)]
WORST = {"source": "worst_stratum", "keys": ["zone", "language"]}

CASES = {
    "two packs and no pack_id": Case(PACKS, {}, REFUSED, "pool 2 values of pack_id"),
    "one of two packs": Case(PACKS, {"pack_id": "b"}, (["C"], 0)),
    "a tie for the worst": Case(TIED, WORST, (["A", "B"], 1)),
    "a tie between a value and a longer one": Case(PREFIXED, WORST, (["A", "B"], 1)),
    "a score named confidence": Case(SURE, {"name": "confidence"}, (["C"], 0.25)),
    "names that differ in case": Case(SHOUTED, {}, (["A"], 1)),
    "stratum beside worst_stratum": Case(
        LANGUAGES,
        WORST | {"keys": ["language"], "stratum": {"zone": "a"}},
        (["B"], 0.6),
        "stratum beside worst_stratum",
    ),
    "min_n on an estimate": Case(items(50, 50), {"min_n": 99}, (["A"], 1), "min_n on an estimate"),
    "a key named as a field": Case(
        items(50, 50, replicate="0") + items(0, 50, replicate="1"),
        {"stratum": {"replicate": "0"}},
        (["A"], 1),
        "Write 'stratum.replicate'",
    ),
    "this bundle": Case(items(50, 50), {"bundle": "this"}, (["A"], 1)),
}
