"""Multilabel folds beside iterative-stratification's. Run `python -m benchmarks.labels`."""

import numpy as np

import assay

TABLES = [(500, 8, 5), (2000, 20, 5), (3000, 50, 5), (2000, 20, 10), (50_000, 20, 5)]
SEEDS = 3


def multilabel(rows, labels, seed, rarest):
    """Correlated labels, which hold from `rarest` rows to 40% of them."""
    random = np.random.default_rng(seed)
    shared = random.normal(size=(rows, 3)) @ random.normal(size=(3, labels))
    ranks = (shared / 2 + random.normal(size=(rows, labels))).argsort(axis=0).argsort(axis=0)
    return ranks < np.geomspace(rarest, 0.4 * rows, labels).round()


def errors(y, tests):
    """The mean gap from a label's share, the largest from a fold's size, and the absences."""
    held = np.array([y[test].sum(axis=0) for test in tests])
    sizes = np.array([len(test) for test in tests])
    gaps = np.abs(held - y.sum(axis=0) / len(tests))
    return gaps.mean(), np.abs(sizes - len(y) / len(tests)).max(), (held == 0).sum()


def main():
    from iterstrat.ml_stratifiers import MultilabelStratifiedKFold

    for rows, labels, k in TABLES:
        found = {"assay": [], "iterative-stratification": []}
        for seed in range(SEEDS):
            y = multilabel(rows, labels, seed, rarest=k)
            theirs = MultilabelStratifiedKFold(k, shuffle=True, random_state=seed)
            for name, splitter in zip(
                found, [assay.cv(k=k, seed=seed, labels="y"), theirs], strict=True
            ):
                found[name].append(errors(y, [test for _, test in splitter.split(y, y)]))
        for name, runs in found.items():
            gap, size, absences = np.array(runs).T
            print(
                f"| {rows:,} rows, {labels} labels, {k} folds | {name} | {gap.mean():.2f}"
                f" | {size.max():.0f} | {absences.sum():.0f} |"
            )


if __name__ == "__main__":
    main()
