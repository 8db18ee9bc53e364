"""False verdicts and power, as docs/statistics.md quotes them.

    python -m benchmarks.verdicts [SCALE]

Prints a line for each cell of the grid, then a table. SCALE multiplies the numbers of studies.
"""

import itertools
import sys
from collections import defaultdict

import numpy as np
from tests.ablation.worlds import METRICS, Setting, World, judged, judged_by_own_controls

# For each holdout: its hooks, the training noises, and the studies for each number of checks.
# Bare numbers on a fixed test have nothing but their controls to guard them, so they get the most.
HOOKS = ["bare", "predictions", "cells"]
GRID = {
    "table": (["bare"], [0, 0.005], {1: 1000, 5: 400, 20: 200}),
    "share": (HOOKS, [0], {1: 200, 5: 100, 20: 100}),
    "folds": (HOOKS, [0], {1: 200, 5: 100, 20: 50}),
    "groups": (HOOKS, [0], {1: 200, 5: 100, 20: 50}),
}
TESTS = ["simple", "five repeats", "auto"]
CHECKS_AT_ONCE = 2000


def shares(holdout, kind, checks, noise, planted, studies):
    """For each hook and metric: the share of studies with a verdict, by each of TESTS."""
    design = holdout if holdout in ("groups", "folds") else "one"
    settings = [
        Setting(holdout, *pair) for pair in itertools.product(GRID[holdout][0], METRICS[kind])
    ]
    figure = "first_found" if planted else "any_found"
    found = defaultdict(list)
    for start in range(0, studies, CHECKS_AT_ONCE // checks):
        seeds = range(start, min(studies, start + CHECKS_AT_ONCE // checks))
        worlds = [World(seed, kind, checks, design, noise, planted) for seed in seeds]
        both = [judged(worlds, settings, auto) for auto in (False, True)]
        for number, setting in enumerate(settings):
            simple = getattr(judged_by_own_controls(worlds, setting), figure)
            found[setting[1:]].append([simple, *(getattr(own, figure)[number] for own in both)])
    return {name: np.hstack(batches).mean(axis=1) for name, batches in found.items()}


def summary(holdout, scale):
    """A row of the table for each hook: the worst false share, mean power, and its worst loss."""
    _, noises, sizes = GRID[holdout]
    false, power = defaultdict(list), defaultdict(list)
    for kind, checks, noise in itertools.product(METRICS, sizes, noises):
        studies = int(scale * sizes[checks])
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
        yield [holdout, hook, *cells]


def main(scale):
    table = [row for holdout in GRID for row in summary(holdout, scale)]
    names = [f"{figure}, {test}" for figure in ("False", "Power", "Worst loss") for test in TESTS]
    names.remove("Worst loss, simple")
    for row in [["Holdout", "Hook", *names], ["---"] * (2 + len(names)), *table]:
        print(f"| {' | '.join(row)} |")


if __name__ == "__main__":
    main(float(sys.argv[1]) if sys.argv[1:] else 1)
