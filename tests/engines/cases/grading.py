"""A score card that reaches every verdict, over rates, means and awkward strata."""

from tests.engines.case import Case

LADDER = [
    {"level": "it's ${A}", "condition": "greater_equal_ci_lower", "threshold": 0.5},
    {"level": "B", "condition": "less_equal_ci_upper", "threshold": 0.9},
    {"level": "C", "condition": "greater_than", "threshold": 1},
]
METRICS = [
    {"name": "flag"},
    {"name": "score"},
    {"name": "hit", "stratum": {"site": "a"}},
    {"name": "hit", "stratum": {"site": "nowhere"}},
    {"name": "hit", "source": "worst_stratum", "keys": ["site"], "min_n": 5},
    {"name": "hit", "source": "worst_stratum", "keys": ["site", "flag"], "min_n": 1},
]
CARD = {
    "score_card_name": "Release",
    "levels": ["it's ${A}", "B", "C"],
    "indicators": [
        {"id": f"i{number}", "metric": metric, "assessment": LADDER}
        for number, metric in enumerate(METRICS)
    ],
}
ARGUMENTS = {"scorecard": CARD, "means": ["score"]}

CASES = [
    Case("grade_units", "grade", "awkward", {**ARGUMENTS, "unit": "patient", "require": "B"}),
    Case("grade_no_rows", "grade", "no_rows", ARGUMENTS),
]
