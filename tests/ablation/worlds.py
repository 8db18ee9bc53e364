"""Simulated studies of a linear model, fitted in closed form, and their contrasts in NumPy.

Thousands of studies go through the macros of the test and of `auto` in one query, each as a metric
of its own. Only their contrasts are computed here, and a test holds those equal to the macro's.
"""

import itertools
from functools import cache
from typing import NamedTuple

import duckdb
import numpy as np
import pyarrow as pa
from scipy import stats

from assay.runtime.macros import call, render

ROWS, HELD, GROUP, SITES, FOLDS, MOST = 2000, 500, 10, 3, 5, 20
METRICS = {"class": ["accuracy", "auc"], "number": ["mae", "mse"]}


class Setting(NamedTuple):
    """`holdout` is table, share, groups or folds, and `hook` is bare, predictions or cells."""

    holdout: str
    hook: str
    metric: str


def terms(metric, predicted, actual):
    """One term per row, for each row of `predicted`. Their mean is the metric."""
    if metric == "accuracy":
        return ((predicted > 0) == (actual > 0)).astype(float)
    if metric != "auc":
        return np.abs(predicted - actual) ** (1 if metric == "mae" else 2)
    order = predicted.argsort(axis=1)
    positive = (actual > 0)[order]
    share = np.mean(actual > 0)
    below = np.cumsum(~positive, axis=1) / np.sum(actual <= 0)
    above = 1 - np.cumsum(positive, axis=1) / np.sum(actual > 0)
    auc = (below * positive).sum(axis=1, keepdims=True) / np.sum(actual > 0)
    found = np.empty_like(predicted)
    influence = np.where(positive, (below - auc) / share, (above - auc) / (1 - share))
    np.put_along_axis(found, order, auc + influence, axis=1)
    return found


class World:
    """Checks that flag 2 to 60 unrelated rows. With `planted`, the first flags a real fault.

    Version 0 is the full table, 2k + 1 the variant of check k, and 2k + 2 its control.
    """

    def __init__(self, seed, kind, checks, design="one", noise=0.0, planted=False):
        self.seed, self.design, self.noise = seed, design, noise
        random = np.random.default_rng(seed)
        values = random.normal(size=(ROWS, 5))
        if design == "groups":
            shared = np.repeat(random.normal(size=(ROWS // GROUP, 5)), GROUP, axis=0)
            values = (values + shared) / 2**0.5
        signal, error = values[:, 0] + values[:, 1] / 2, values[:, 4]
        target = np.sign(signal + error) if kind == "class" else np.exp(signal / 2 + 1.3 * error)
        self.data = np.column_stack([np.ones(ROWS), values[:, :4], target])
        self.pool = ROWS if design == "folds" else ROWS - HELD
        self.scored = np.arange(0 if design == "folds" else self.pool, ROWS)
        sizes = np.exp(random.uniform(np.log(2), np.log(61), checks)).astype(int)
        flagged = [random.choice(self.pool, size, replace=False) for size in sizes]
        if planted:
            fault = random.choice(ROWS, 60, replace=False)
            self.data[fault, 1] *= 8
            flagged[0] = fault[fault < self.pool]
        self.flagged = flagged
        self.fold = np.arange(self.pool) // GROUP % FOLDS
        self.site = self.scored % SITES
        parts = [self.data[: self.pool][self.fold == fold] for fold in range(FOLDS)]
        self.products = np.array([part.T @ part for part in parts])
        self.scores = cache(self._scores)
        self.predictions = cache(self._predictions)

    def _predictions(self, version, repeats, crossed):
        """Of the holdout, or with `crossed` of each training row by the other folds."""
        rows = self.flagged[(version - 1) // 2] if version else np.zeros(0, int)
        removed = np.tile(rows, (repeats, 1))
        if version and version % 2 == 0:
            removed = np.random.default_rng([self.seed, version]).integers(
                self.pool, size=removed.shape
            )
        out = self.data[removed]
        noise = np.random.default_rng([self.seed, version, 1]).normal(size=(repeats, FOLDS, 5))
        if crossed:
            kept = self.fold[removed][:, None, :] != np.arange(FOLDS)[:, None]
            lost = (out[:, None] * kept[..., None]).transpose(0, 1, 3, 2) @ out[:, None]
            products = self.products.sum(axis=0) - self.products - lost
        else:
            products = (self.products.sum(axis=0) - out.transpose(0, 2, 1) @ out)[:, None]
        weights = np.linalg.solve(products[..., :5, :5], products[..., :5, 5:])[..., 0]
        weights += self.noise * noise[:, : weights.shape[1]]
        if not crossed:
            return weights[:, 0] @ self.data[self.scored, :5].T
        return (weights @ self.data[: self.pool, :5].T)[:, self.fold, np.arange(self.pool)]

    def fold_scores(self, version, repeats, metric):
        predicted, actual = self.predictions(version, repeats, True), self.data[: self.pool, 5]
        folds = [self.fold == fold for fold in range(FOLDS)]
        return np.array(
            [terms(metric, predicted[:, at], actual[at]).mean(axis=1) for at in folds]
        ).T

    def _scores(self, version, repeats, metric, cell):
        """The score in each repeat, and each term's mean. `cell` is a site, overall or folds."""
        if not self.noise and repeats > 1 and (version == 0 or version % 2):
            once, means = self.scores(version, 1, metric, cell)
            return np.repeat(once, repeats), means
        if cell == "folds":
            found = self.fold_scores(version, repeats, metric)
        else:
            at = slice(None) if cell == "overall" else self.site == cell
            predicted = self.predictions(version, repeats, self.design == "folds")
            found = terms(metric, predicted[:, at], self.data[self.scored, 5][at])
        return found.mean(axis=1), found.mean(axis=0)

    def contrasts(self, setting, check, repeats, screened=False, confirmed=False):
        """The rows of the macro _contrasts for one check."""
        bare = setting.hook == "bare"
        versions = [2 * check + 1, 0 if screened else 2 * check + 2, 0]
        cells = ["folds" if bare and self.design == "folds" else "overall"]
        other_delta = other_se = None
        if confirmed:
            tested, control = (self.fold_scores(v, 1, setting.metric)[0] for v in versions[:2])
            other_delta, other_se = (tested - control).mean(), _variance(tested - control, 1) ** 0.5
        for cell in cells + (list(range(SITES)) if setting.hook == "cells" else []):
            own, control, full = (self.scores(v, repeats, setting.metric, cell) for v in versions)
            d, u = own[0] - control[0], own[0] - full[0]
            n = 1 if bare and cell == "overall" else len(own[1])
            variances, df = [0.0, 0.0], n - 1
            for index, change in enumerate([own[1] - control[1], own[1] - full[1]] if df else []):
                variances[index] = _variance(change, 1)
                if self.design == "groups":
                    group = (
                        self.scored[slice(None) if cell == "overall" else self.site == cell]
                        // GROUP
                    )
                    sums = np.bincount(group - group[0], change - change.mean())
                    df = len(sums) - 1
                    variances[index] = max(variances[index], sums @ sums / n**2 * len(sums) / df)
            overall = isinstance(cell, str)
            s2, u2 = _variance(d), _variance(u)
            yield {
                "assay_grain_number": 1 if overall else 2,
                "grain": "overall" if overall else "site",
                "stratum": "overall" if overall else f"site={cell}",
                "n": n,
                "n_rows": len(self.scored) if bare else n,
                "is_bare": int(bare),
                "repeats": repeats,
                "is_screened": int(screened),
                "rounding": 1e-12,
                "mean": own[0].sum() / repeats,
                "delta": d.sum() / repeats,
                "delta_vs_full": u.sum() / repeats,
                "s2": s2,
                "u2": u2,
                "x2": None if screened else s2,
                "full_s2": u2,
                "row_variance": variances[0],
                "full_row_variance": variances[1],
                "row_df": df,
                "other_delta": other_delta,
                "other_se": other_se,
            }

    def versions(self, start=0):
        """Rows of `versions`, whose places and names begin at `start`."""
        for version in range(1, 2 * len(self.flagged) + 1):
            size, is_variant = len(self.flagged[(version - 1) // 2]), version % 2 == 1
            control = f"v{start + version + 1}" if is_variant else None
            yield version_row(f"v{start + version}", start + version, size, control)


def _variance(values, of_mean=0):
    deviations = values - values.sum() / len(values)
    return deviations @ deviations / (len(values) - 1) / len(values) ** of_mean


def version_row(name, place, size=0, control=None, **others):
    kind = "baseline" if name == "full" else "variant" if control else "control"
    return {
        "place": place,
        "version": name,
        "kind": kind,
        "n_removed": size,
        "n_drawn": 0 if control else size,
        "n_repaired": 0,
        "scored_as": name,
        "tested": name,
        "control": control,
        "reference": "full",
        "action": None if name == "full" else "remove",
        "decides": name if control else None,
        "check_name": name if control else None,
        **dict.fromkeys(["series", "note", "chance_from"]),
    } | others


def arrow(rows, empty):
    """A table in which a column of nothing but NULL has the type `empty`."""
    table = pa.Table.from_pylist(rows)
    fields = [
        field.with_type(empty) if field.type == pa.null() else field for field in table.schema
    ]
    return table.cast(pa.schema(fields))


def study(checks=(), strategies=("drop_each",), **ablation):
    """A parsed study, with `ablation` put in as the macros read it."""
    listed = [{"name": name, "expr": "true"} for name in checks or ["any"]]
    settings = {"key": "id", "checks": listed, "ablation": {"strategies": list(strategies)}}
    parsed = call("_study", settings)
    return parsed | {"ablation": parsed["ablation"] | ablation}


@cache
def _queries(kind, auto):
    parsed = study(holdout_kind=kind, auto=auto, repeats=MOST if auto else 5, higher_is_better=True)
    contrasts = "select *, place as pair from contrasts"
    verdicts = render("_verdicts", contrasts, "versions", parsed, verdict_only=True)
    return (
        "select variant, metric, max(n_drawn_repeats), max(other_control) is not null"
        f" from ({render('_next_steps', contrasts, 'versions', parsed, False)}) group by all",
        f"select place, stratum from ({verdicts}) where verdict in ('helps', 'hurts')",
    )


class Outcome(NamedTuple):
    """For each world: whether any check got a verdict, whether the first did, and the trainings."""

    any_found: np.ndarray
    first_found: np.ndarray
    trainings: np.ndarray


def judged(worlds, settings, auto):
    """Runs each world to its end under each setting, which must all have one kind of holdout.

    Each figure of the outcome has a row per setting. With `cells`, any cell's verdict counts.
    """
    kind = "share" if settings[0].holdout == "groups" else settings[0].holdout
    steps, verdicts = _queries(kind, auto)
    first = (2, True, False) if auto else (5, False, False)
    shape = len(settings), len(worlds)
    settings, worlds = zip(*itertools.product(settings, worlds), strict=True)
    states = {(w, k): first for w, world in enumerate(worlds) for k in range(len(world.flagged))}
    rows, changed = {}, set(states)
    with duckdb.connect(config={"threads": 1}) as con:
        listed = [row for w, world in enumerate(worlds) for row in world.versions(1000 * w)]
        con.register("versions", arrow(listed, pa.string()))

        def ask(sql, chosen):
            table = [row for key, own in rows.items() if key[0] in chosen for row in own]
            con.register("contrasts", arrow(table, pa.float64()))
            return con.execute(sql).fetchall()

        while changed:
            for w, k in changed:
                names = {"place": 1000 * w + 2 * k + 1, "metric": str(w)}
                rows[w, k] = [
                    row | names for row in worlds[w].contrasts(settings[w], k, *states[w, k])
                ]
            asking = {
                w for w, _ in changed if auto or (kind, settings[w].hook) == ("share", "bare")
            }
            wanted, changed = ask(steps, asking) if asking else [], set()
            for variant, metric, drawn, confirm in wanted:
                key = (int(metric), int(variant[1:]) % 1000 // 2)
                repeats, screened, confirmed = states[key]
                state = (max(repeats, drawn), screened and not drawn, confirmed or confirm)
                if state != states[key]:
                    states[key] = state
                    changed.add(key)
        places = {place for place, _ in ask(verdicts, range(len(worlds)))}
    trainings = np.zeros(len(worlds))
    for w, world in enumerate(worlds):
        own = [states[w, k] for k in range(len(world.flagged))]
        fixed = [repeats for repeats, _, _ in own]
        trainings[w] = sum(fixed) + max(fixed) if world.noise else len(own) + 2
        trainings[w] += sum(r * (not screened) + 2 * FOLDS * asked for r, screened, asked in own)
    numbers = np.arange(len(worlds))
    found = [place // 1000 for place in places]
    figures = np.isin(numbers, found), np.isin(1000 * numbers + 1, list(places)), trainings
    return Outcome(*(figure.reshape(shape) for figure in figures))


def judged_by_own_controls(worlds, setting):
    """The same for a simpler test at five repeats: each variant against its own controls alone."""
    rows = [
        [row for k in range(len(world.flagged)) for row in world.contrasts(setting, k, 5)]
        for world in worlds
    ]
    delta, s2, u2, by_row, n = (
        np.array([[row[name] for row in own] for own in rows])
        for name in ("delta", "s2", "u2", "row_variance", "n")
    )
    by_row = by_row * (setting.hook != "bare")
    by_repeat = s2 / 5 + np.maximum(0, s2 - (1 - 2 / 5**0.5) * u2) + 1e-40
    df = (by_repeat + by_row) ** 2 / (by_repeat**2 / 4 + by_row**2 / np.maximum(1, n - 1))
    p = 2 * stats.t.sf(np.abs(delta.round(12)) / np.sqrt(by_repeat + by_row), np.floor(df + 1e-7))
    found = p < 0.05 / p.shape[1]
    cells = p.shape[1] // len(worlds[0].flagged)
    return Outcome(found.any(axis=1), found[:, :cells].any(axis=1), np.zeros(len(worlds)))
