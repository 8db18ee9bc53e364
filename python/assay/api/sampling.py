"""Exact stratified samples, splits and folds."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

from assay.api.draws import draw, quotas_sql
from assay.io.sources import Source, opened
from assay.runtime.session import Connection, Relation

Columns: TypeAlias = str | Sequence[str] | None
By: TypeAlias = str | Mapping[str, str] | Sequence[str | Mapping[str, str]] | None
Bins: TypeAlias = Mapping[str, int] | None
Allocation: TypeAlias = str | Mapping[Any, int]


def sample(
    source: Source,
    n: int | None = None,
    share: float | None = None,
    by: By = None,
    key: Columns = None,
    seed: int = 0,
    allocation: Allocation = "proportional",
    min_per_stratum: int | None = None,
    max_per_stratum: int | None = None,
    bins: Bins = None,
    group: Columns = None,
    *,
    con: Connection | None = None,
) -> Relation:
    """Draw exactly `n` rows, or a `share` of them, in the mix of the strata `by`.

    `allocation` may also be "equal", or a quota for each stratum. `bins` makes strata of a numeric
    column's quantiles, and the rows of a `group` are drawn together or not at all. The draw depends
    only on the strata, the `seed` and the values of `key`, which by default is the row's position.
    """
    with opened(source, con) as table:
        drawn = draw(
            table,
            "sample",
            n=n,
            share=share,
            by=by,
            key=key,
            seed=seed,
            allocation=allocation,
            min_per_stratum=min_per_stratum,
            max_per_stratum=max_per_stratum,
            bins=bins,
            group=group,
        )
        return table.session.result(drawn.sql)


def split(
    source: Source,
    shares: Mapping[str, float],
    by: By = None,
    key: Columns = None,
    seed: int = 0,
    bins: Bins = None,
    group: Columns = None,
    previous: Source = None,
    order_by: By = None,
    min_per_stratum: int | None = None,
    labels: Columns = None,
    *,
    con: Connection | None = None,
) -> Relation:
    """Add the column `split`, which names a part. Each part has its share, in the table's mix.

    The rows of a `group` stay in one part, and those of a `previous` split stay where they were.
    With `order_by`, the parts follow one another in that order, as `shares` lists them.
    `labels` names the boolean columns of a multilabel target, each of which is shared out.
    """
    with opened(source, con) as table:
        drawn = draw(
            table,
            "split",
            previous,
            shares=shares,
            order_by=order_by,
            min_per_stratum=min_per_stratum,
            labels=labels,
            by=by,
            key=key,
            seed=seed,
            bins=bins,
            group=group,
        )
        return table.session.result(drawn.sql)


def folds(
    source: Source,
    k: int,
    by: By = None,
    key: Columns = None,
    seed: int = 0,
    bins: Bins = None,
    group: Columns = None,
    previous: Source = None,
    labels: Columns = None,
    *,
    con: Connection | None = None,
) -> Relation:
    """Add the column `fold`, 1 to `k`. Folds differ by at most one row, overall and per stratum.

    The rows of a `group` stay in one fold, and those of `previous` folds stay where they were.
    `labels` names the boolean columns of a multilabel target, each of which is shared out.
    """
    with opened(source, con) as table:
        drawn = draw(
            table,
            "folds",
            previous,
            k=k,
            by=by,
            key=key,
            seed=seed,
            bins=bins,
            group=group,
            labels=labels,
        )
        return table.session.result(drawn.sql)


def quotas(
    source: Source,
    n: int | None = None,
    share: float | None = None,
    by: By = None,
    seed: int = 0,
    allocation: Allocation = "proportional",
    min_per_stratum: int | None = None,
    max_per_stratum: int | None = None,
    bins: Bins = None,
    *,
    con: Connection | None = None,
) -> Relation:
    """What `sample` would take from each stratum: `stratum`, `n`, `quota` and `shortfall`."""
    with opened(source, con) as table:
        query = quotas_sql(
            table,
            n=n,
            share=share,
            by=by,
            seed=seed,
            allocation=allocation,
            min_per_stratum=min_per_stratum,
            max_per_stratum=max_per_stratum,
            bins=bins,
        )
        return table.session.result(query)
