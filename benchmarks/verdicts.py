"""False verdicts and power, as docs/statistics.md quotes them.

    python -m benchmarks.verdicts [STUDIES] [table | share | groups | folds ...]

Prints a line for each cell of the grid, then the table of the worst cells.
"""

import itertools
import sys
from collections import defaultdict

import numpy as np
from tests.ablation.worlds import METRICS, Setting, World, judged, judged_by_own_controls

HOOKS = ["bare", "predictions", "cells"]
TESTS = ["simple", "five repeats", "auto"]
ROWS_AT_ONCE = 2000


def shares(holdout, kind, checks, noise, planted, studies):
    """For each hook and metric: the share of studies with a verdict, by each of TESTS."""
    design = holdout if holdout in ("groups", "folds") else "one"
    hooks = HOOKS[:1] if holdout == "table" else HOOKS
    settings = [Setting(holdout, hook, metric) for hook in hooks for metric in METRICS[kind]]
    found = defaultdict(list)
    for start in range(0, studies, ROWS_AT_ONCE // checks):
        seeds = range(start, min(studies, start + ROWS_AT_ONCE // checks))
        worlds = [World(seed, kind, checks, design, noise, planted) for seed in seeds]
        both = [judged(worlds, settings, auto) for auto in (False, True)]
        figure = "first_found" if planted else "any_found"
        for number, setting in enumerate(settings):
            simple = getattr(judged_by_own_controls(worlds, setting), figure)
            found[setting[1:]].append([simple, *(getattr(own, figure)[number] for own in both)])
    return {name: np.hstack(batches).mean(axis=1) for name, batches in found.items()}


def main(studies, holdouts):
    table = []
    for holdout in holdouts:
        false, power = defaultdict(list), defaultdict(list)
        for kind, checks, noise in itertools.product(METRICS, (1, 5, 20), (0, 0.005)):
            placebos = shares(holdout, kind, checks, noise, False, studies)
            faults = shares(holdout, kind, checks, noise, True, studies // 2)
            for hook, metric in placebos:
                false[hook].append(placebos[hook, metric])
                power[hook].append(faults[hook, metric])
                figures = f"false {false[hook][-1].round(3)} power {power[hook][-1].round(3)}"
                print(holdout, hook, metric, checks, noise, figures, flush=True)
        for hook in false:
            found = np.array(power[hook])
            cells = [f"{share:.1%}" for share in np.max(false[hook], axis=0)]
            cells += [f"{share:.0%}" for share in found.mean(axis=0)]
            cells += [f"{100 * loss:.0f}" for loss in (found[:, :1] - found[:, 1:]).max(axis=0)]
            table.append([holdout, hook, *cells])
    names = [f"{figure}, {test}" for figure in ("False", "Power", "Worst loss") for test in TESTS]
    names.remove("Worst loss, simple")
    for row in [["Holdout", "Hook", *names], ["---"] * (2 + len(names)), *table]:
        print(f"| {' | '.join(row)} |")


if __name__ == "__main__":
    main(
        int(sys.argv[1]) if sys.argv[1:] else 1000,
        sys.argv[2:] or ["table", "share", "groups", "folds"],
    )
