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
    """Draw exactly `n` rows, or a `share` of them, in the table's mix of strata.

    The draw depends only on the strata, the seed and the values of the key.

    Args:
        source: The table.
        n: The number of rows to draw.
        share: The share of rows to draw, in place of `n`.
        by: The strata: columns, or a mapping from names to SQL.
        key: The columns that tell rows apart. By default, the row's position.
        seed: Another seed draws other rows.
        allocation: "proportional", "equal", or a mapping from each stratum to its quota.
        min_per_stratum: The fewest rows to take from a stratum.
        max_per_stratum: The most rows to take from a stratum.
        bins: Columns to cut into quantile bins, as further strata: `{"price": 4}`.
        group: The columns whose rows stay together. It takes the place of `key`.
        con: The connection on which `source` names a table.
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

    Args:
        source: The table.
        shares: Each part's share of the rows, as `{"train": 0.8, "test": 0.2}`.
        by: The strata: columns, or a mapping from names to SQL.
        key: The columns that tell rows apart. By default, the row's position.
        seed: Another seed draws other rows.
        bins: Columns to cut into quantile bins, as further strata: `{"price": 4}`.
        group: The columns whose rows stay together. It takes the place of `key`.
        previous: An earlier result, whose rows stay where they were.
        order_by: Split by this order, and not at random. The first of `shares` gets the earliest
            rows.
        min_per_stratum: The fewest rows of a stratum in each part.
        labels: The boolean columns of a multilabel target. Each label is shared out evenly.
        con: The connection on which `source` names a table.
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
    """Add the column `fold`, from 1 to `k`.

    Without `group`, `labels` or `previous`, folds differ by at most one row, overall and in each
    stratum.

    Args:
        source: The table.
        k: The number of folds.
        by: The strata: columns, or a mapping from names to SQL.
        key: The columns that tell rows apart. By default, the row's position.
        seed: Another seed draws other rows.
        bins: Columns to cut into quantile bins, as further strata: `{"price": 4}`.
        group: The columns whose rows stay together. It takes the place of `key`.
        previous: An earlier result, whose rows stay where they were.
        labels: The boolean columns of a multilabel target. Each label is shared out evenly.
        con: The connection on which `source` names a table.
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
    """What `sample` would take from each stratum: `stratum`, `n`, `quota` and `shortfall`.

    The arguments are those of `sample`.
    """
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
