"""Rates, means and grades beside Touchstone's, on records with replicates and missing keys."""

import itertools
import json
import random
import sys
import tempfile
from pathlib import Path

from tests.grading.touchstone_cases import CASES, REFUSED
from touchstone.contracts import ItemRecord
from touchstone.contracts.scorecard import ScoreCard
from touchstone.errors import ScoreCardError
from touchstone.estimate import estimate, load_items
from touchstone.grade import grade

import assay

TOLERANCE = 1e-9
KEYS = {"language": ["en", "ha", "ig", "yo"], "difficulty": ["easy", "hard"]}
CONDITIONS = [
    "greater_equal",
    "greater_than",
    "less_equal",
    "less_than",
    "equal_to",
    "greater_equal_ci_lower",
    "less_equal_ci_upper",
    "threshold_crossed_by_interval",
]


def records(draw, items, replicates, packs):
    """Packs share ids. Some items lack a key or an outcome, and a few move between strata."""
    for pack, number in itertools.product(packs, range(items)):
        ease = draw.betavariate(2, 1)
        for replicate in range(draw.randint(1, replicates)):
            if replicate == 0 or draw.random() < 0.02:
                stratum = {key: draw.choice(KEYS[key]) for key in KEYS if draw.random() < 0.9}
            outcome = {"correct": draw.random() < ease, "safe": True, "rare": draw.random() < 0.01}
            yield {
                "item_id": f"item {number}",
                "stratum": stratum,
                "outcome": {name: value for name, value in outcome.items() if draw.random() < 0.9},
                "score": {"seconds": draw.expovariate(ease)} if draw.random() < 0.8 else {},
                "replicate": replicate,
                "pack_id": pack,
            }


def cell_pairs(run, theirs):
    """Each of Touchstone's figures with ours. Its means have bootstrap limits, so those differ."""
    ours = {}
    for row in assay.rollup(run, by=list(KEYS)).to_arrow_table().to_pylist():
        stratum = frozenset((key, row[key]) for key in KEYS if row[key] is not None)
        if row["n"]:
            ours[row["metric"], row.get("pack_id"), stratum] = row
    yield len(ours), len(theirs.estimates)
    for cell in theirs.estimates:
        row = ours[cell.metric, cell.pack_id, frozenset(cell.stratum.items())]
        yield row["effective_n"], cell.parameters["effective_n"]
        for name in ["n", "point"] if cell.k is None else ["n", "point", "k", "low", "high"]:
            yield row[name], getattr(cell, name)


def scorecard(draw, packs):
    metrics = [
        {},
        {"stratum": {"language": "ha"}},
        {"source": "worst_stratum", "keys": ["language"], "min_n": 1},
        {"source": "worst_stratum", "keys": list(KEYS), "min_n": 1, "higher_is_better": False},
    ]
    indicators = [
        {
            "id": f"i{number}",
            "metric": {"name": "correct", "pack_id": draw.choice(packs), **draw.choice(metrics)},
            "assessment": [
                {
                    "level": level,
                    "condition": draw.choice(CONDITIONS),
                    "threshold": draw.uniform(0.4, 0.9),
                }
                for level in "ABC"
            ],
        }
        for number in range(40)
    ]
    return {"score_card_name": "Random", "levels": list("ABC"), "indicators": indicators}


def grade_pairs(run, theirs, card):
    ours = assay.grade(run, card).to_arrow_table().to_pylist()
    graded = grade(ScoreCard.model_validate(card), theirs, "black_box").indicators
    for row, other in zip(ours, graded, strict=True):
        measured = other.measured[0]
        yield row["point"], other.value
        limits = [(row["low"], measured.low), (measured.high, row["high"])]
        if row["selected_from"] and any(outer < inner - TOLERANCE for outer, inner in limits):
            # The worst cell took its exact limits, which may only be wider.
            yield all(outer <= inner + TOLERANCE for outer, inner in limits), True
            continue
        yield from limits
        between = [row["at_best"], row["at_least"]] if row["verdict"] == "indeterminate" else []
        found = row["verdict"], row["level"], [level for level in between if level]
        yield found == (other.verdict, other.level, other.between), True


def answer_to(case):
    """Touchstone's answer to one of the cases that assay's own tests use."""
    keys = list(case.records[0]["stratum"])
    theirs = estimate(list(map(ItemRecord.model_validate, case.records)), keys, resamples=20)
    try:
        (graded,) = grade(ScoreCard.model_validate(case.card), theirs, "black_box").indicators
    except ScoreCardError:
        return REFUSED
    return graded.between or [graded.level], graded.value


def main():
    worst = 0
    for items, replicates, packs in [(600, 1, [None]), (600, 5, [None]), (200, 3, ["a", "b"])]:
        draw = random.Random(0)
        with tempfile.TemporaryDirectory() as folder:
            run = Path(folder)
            lines = map(json.dumps, records(draw, items, replicates, packs))
            (run / "items.jsonl").write_text("\n".join(lines))
            theirs = estimate(load_items(run), list(KEYS), resamples=20)
            pairs = [*cell_pairs(run, theirs), *grade_pairs(run, theirs, scorecard(draw, packs))]
        gap = max(abs(ours - other) for ours, other in pairs)
        print(f"{replicates=}, {packs=}: {len(pairs)} figures differ by at most {gap:.1e}")
        worst = max(worst, gap)
    wrong = [name for name, case in CASES.items() if answer_to(case) != case.answer]
    print(f"{len(CASES)} recorded answers, of which Touchstone contradicts: {wrong or 'none'}")
    return worst > TOLERANCE or bool(wrong)


if __name__ == "__main__":
    sys.exit(main())
