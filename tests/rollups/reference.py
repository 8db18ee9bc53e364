"""The rollups' formulas in plain Python, with exact fractions and SciPy's quantiles."""

import math
from collections import defaultdict
from fractions import Fraction
from statistics import mean, variance

from scipy import stats
from statsmodels.stats.proportion import proportion_confint

ALPHA_OF_1_96 = 2 * stats.norm.sf(1.96)


def rows(relation):
    return relation.to_arrow_table().to_pylist()


def by_stratum(relation):
    return {row["stratum"]: row for row in rows(relation)}


def interval(row):
    return row["point"], row["low"], row["high"]


def is_missing(value):
    return value is None or value != value


def wilson(p, n, alpha=ALPHA_OF_1_96):
    return float(p), *proportion_confint(float(p * n), float(n), alpha, method="wilson")


def widened(p, n, cells, alpha=0.05):
    """The worst of `cells` rates: Wilson's limits, or the exact ones where those are wider."""
    _, low, high = wilson(p, n, alpha / cells)
    k, n = float(p * n), float(n)
    tail = alpha / cells / 2 * (1 if min(k, n - k) <= 20 + 1e-9 else 2.5)
    exact_low = stats.beta.ppf(tail, k, n - k + 1) if k else 0
    exact_high = stats.beta.isf(tail, k + 1, n - k) if k < n else 1
    return float(p), min(low, exact_low), max(high, exact_high)


def effective_n(units):
    """`units` is a list of each unit's values."""
    rates = [Fraction(sum(unit), len(unit)) for unit in units]
    p, most = mean(rates), sum(map(len, units))
    if len(units) == 1 or p in (0, 1):
        return len(units)
    v = variance(rates)
    return max(len(units), min(most, p * (1 - p) * len(units) / v)) if v else most


def clustered(units, alpha=ALPHA_OF_1_96):
    return wilson(mean(Fraction(sum(u), len(u)) for u in units), effective_n(units), alpha)


def skew_t(values, alpha=0.05):
    values = list(map(Fraction, values))
    n, centre = len(values), mean(values)
    if n == 1:
        return float(centre), None, None
    squares, cubes = (sum((x - centre) ** power for x in values) for power in (2, 3))
    a = cubes / squares / (6 * math.sqrt(squares)) if squares else 0
    se, t = math.sqrt(squares / n / (n - 1)), stats.t.isf(alpha / 2, n - 1)
    limits = (centre + se * w / (1 - max(-0.5, min(0.5, a * w))) ** 2 for w in (a - t, a + t))
    return float(centre), *limits


def cells(records, keys):
    """The records of each cell of the usual grains, by its label."""
    found = defaultdict(list, overall=list(records))
    for grain in {*((key,) for key in keys), tuple(keys)} - {()}:
        for record in records:
            values = ("(unset)" if record[key] is None else record[key] for key in grain)
            found[", ".join(map("{}={}".format, grain, values))].append(record)
    return found


def grouped(records, key, metric):
    """Each key's values of a metric, less the missing ones."""
    found = defaultdict(list)
    for record in records:
        if not is_missing(record[metric]):
            found[record[key]].append(record[metric])
    return found
