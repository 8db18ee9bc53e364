"""Each public operation and main option, with the plain SQL that would stand in for it.

The plain SQL gives the counts and points alone. It checks no key, keeps no row order, rounds each
stratum by itself, and has no intervals.
"""

from dataclasses import dataclass

from benchmarks import data
from tests.engines.case import spelled

import assay

SHARES = {"train": 0.75, "test": 0.25}
_COMMANDS = {"check_summary": "check", "worst_stratum": "worst"}
_FLAGS = {"rates": "rate", "means": "mean", "shares": "share", "metrics": "metric"}


@dataclass(frozen=True)
class Operation:
    macro: str
    arguments: dict
    plain: str
    """SQL over the table `t`."""
    answer: str
    """SQL over `result`, which must give the same numbers for assay's and the plain one."""
    slack: float = 1e-9

    def table(self, rows):
        return data.table(rows, f"id score {self.plain}")

    def python(self, source):
        if self.macro == "worst_stratum":
            return assay.worst_stratum(
                assay.rollup(source, **self.arguments), "ok", "site", 30, True
            )
        sources = [source, source] if self.macro == "compare" else [source]
        return getattr(assay, self.macro)(*sources, **self.arguments)

    def model(self, source):
        sources = [source, source] if self.macro == "compare" else [source]
        named = [f"{name}={spelled(value)}" for name, value in self.arguments.items()]
        arguments = ", ".join([*map(repr, sources), *named])
        if self.macro == "worst_stratum":
            worst = "{{ assay.worst_stratum('cells', 'ok', 'site') }}"
            return f"with cells as ({{{{ assay.rollup({arguments}) }}}}) select * from ({worst})"
        return f"{{{{ assay.{self.macro}({arguments}) }}}}"

    def command(self, path, out):
        words = [_COMMANDS.get(self.macro, self.macro).replace("_", "-"), path]
        words += [path] if self.macro == "compare" else []
        for name, value in self.arguments.items():
            if name == "checks":
                value = data.yaml_file({"checks": value})
            elif name in ("scorecard", "recipe"):
                value = data.yaml_file(value)
            elif isinstance(value, dict):
                value = [f"{key}={item}" for key, item in value.items()]
            for item in value if isinstance(value, list) else [value]:
                words += [f"--{_FLAGS.get(name, name).replace('_', '-')}", item]
        return [*words, "--summary" if self.macro == "check_summary" else "--out", out]


def _rank(by, key="id"):
    return f"row_number() over (partition by {by} order by hash({key}))"


def _draw(macro, plain, counted="true", **arguments):
    answer = f"select count(*) from result where {counted}"
    return Operation(macro, {"key": "id", **arguments}, plain, answer, slack=0.15)


def _split(strata, source="t", **arguments):
    rank = _rank(strata, arguments.get("key", "id"))
    plain = f"""select *, case when {rank} <= round(0.75 * count(*) over (partition by {strata}))
        then 'train' else 'test' end as split from {source}"""
    return _draw("split", plain, "split = 'train'", shares=SHARES, **arguments)


def _check(checks, failures, source="t", **arguments):
    # No threshold is reached, so that the command exits with 0.
    checks = [check | {"error": 10**12} for check in checks]
    columns = ", ".join(f"{sql} as f{i}" for i, sql in enumerate(failures))
    valid = " or ".join(f"f{i}" for i in range(len(failures)))
    plain = f"select t.*, {columns}, not ({valid}) as is_valid from {source}"
    answer = "select count(*) from result where is_valid"
    return Operation("check", {"checks": checks, **arguments}, plain, answer)


def _summary(by=None):
    counts = ", ".join(f"count(*) filter ({sql})" for sql in _FAILURES)
    grouping = f"group by grouping sets ((), ({by}))" if by else ""
    plain = f"select unnest([{counts}]) as failed from t {grouping}"
    arguments = {**_check(data.CHECKS, _FAILURES).arguments, **({"by": by} if by else {})}
    return Operation("check_summary", arguments, plain, "select sum(failed) from result")


def _rollup(by, source="t", **arguments):
    sets = ", ".join(f"({grain})" for grain in dict.fromkeys(["", *by, ", ".join(by)]))
    plain = f"""select {", ".join(by)}, count(*) as n, stddev(score) as sd,
        unnest([avg(ok::double), avg(score)]) as point
        from {source} group by grouping sets ({sets})"""
    arguments = {"rates": ["ok"], "means": ["score"], "by": by, **arguments}
    return Operation("rollup", arguments, plain, "select sum(point) from result")


_FAILURES = [
    "score not between 1 and 99",
    "age is null",
    "(age >= 18) is not true",
    f"site not in {tuple(data.CHECKS[3]['in_set'])}",
    "shift >= 2",
    f"not regexp_matches(code, '{data.CHECKS[5]['regex']}')",
]
_TENTH = f"from t qualify {_rank('site')} <= round(0.1 * count(*) over (partition by site))"
_BINNED = """(select t.*, len(list_filter(edges, lambda edge: edge < score)) as bin
    from t, (select quantile_disc(score, [0.2, 0.4, 0.6, 0.8]) as edges from t))"""
_GROUP_FOLDS = """select * from t join (
    select patient, 1 + row_number() over (order by count(*) desc) % 5 as fold from t group by 1
) using (patient)"""
_PAIRED = """select site, avg(b.ok::int) as mean_after, avg(b.ok::int - a.ok::int) as delta,
    stddev(b.ok::int - a.ok::int) as sd
from t as a join (select id, ok from t) as b using (id) group by grouping sets ((), (site))"""
_CARD = {
    "score_card_name": "Gate",
    "levels": ["A"],
    "indicators": [
        {
            "id": "weakest",
            "metric": {"source": "worst_stratum", "name": "ok", "keys": ["site"]},
            "assessment": [{"level": "A", "condition": "greater_equal", "threshold": 0.5}],
        }
    ],
}
_ACTIONS = [
    data.CHECKS[0] | {"action": "remove"},
    data.CHECKS[1] | {"action": "repair", "repair": "median", "value": 50},
]
_BY_SITE = "select site, count(*) as n, avg(ok::int) as point from t group by site order by point"
_LOWEST = "select min(point) from result"

_DRAWS = {
    "sample": _draw("sample", _TENTH, share=0.1, by="site"),
    "sample_equal": _draw(
        "sample", f"from t qualify {_rank('site')} <= 10", n=200, by="site", allocation="equal"
    ),
    "quotas": Operation(
        "quotas",
        {"share": 0.1, "by": "site"},
        "select site, count(*) as n, round(0.1 * n) as quota from t group by site",
        "select sum(n) from result",
    ),
    "split": _split("site", by="site"),
    "split_text_key": _split("site", by="site", key="text_id"),
    "split_many_strata": _split("many", by="many"),
    "split_skewed": _split("skewed", by="skewed"),
    "split_bins": _split("bin", _BINNED, bins={"score": 5}),
    "split_minimum": _split("site", by="site", min_per_stratum=5),
    "split_ordered": _draw(
        "split",
        "select *, case when score <= (select quantile_disc(score, 0.75) from t)"
        " then 'train' else 'test' end as split from t",
        "split = 'train'",
        shares=SHARES,
        order_by="score",
    ),
    "folds": _draw(
        "folds", f"select *, 1 + {_rank('site')} % 5 as fold from t", "fold = 2", k=5, by="site"
    ),
    "folds_grouped": Operation(
        "folds",
        {"k": 5, "group": "patient"},
        _GROUP_FOLDS,
        "select count(*), count(distinct (patient, fold)) from result",
    ),
}
_CHECKS = {
    "check": _check(data.CHECKS, _FAILURES),
    "check_unique": _check(
        [{"name": "once", "unique": ["item"]}], ["row_number() over (partition by item) > 1"]
    ),
    "check_increasing": _check(
        [{"name": "rises", "column": "score", "increasing": True, "within": ["site"]}],
        ["coalesce(score < lag(score) over (partition by site order by id), false)"],
        key="id",
    ),
    "apply": Operation(
        "apply",
        {"recipe": {"format": 1, "key": ["id"], "target": None, "checks": _ACTIONS}},
        "select * replace (coalesce(age, 50) as age) from t where score between 1 and 99",
        "select count(*), sum(age) from result",
    ),
    "check_summary": _summary(),
    "check_summary_by": _summary("site"),
}
_SCORES = {
    "rollup": _rollup(["site", "shift"]),
    "rollup_many_strata": _rollup(["patient"]),
    "rollup_skewed": _rollup(["skewed"]),
    "rollup_unit": _rollup(
        ["single"],
        "(select single, avg(ok::int) as ok, avg(score) as score from t group by single, item)",
        unit="item",
    ),
    "rollup_weight": Operation(
        "rollup",
        {"rates": ["ok"], "by": ["site"], "weight": "score"},
        "select sum(score * ok::int) / sum(score) as point from t group by rollup (site)",
        "select sum(point) from result",
    ),
    "performance": Operation(
        "performance",
        {"actual": "score", "predicted": "confidence", "metrics": ["rmse"], "by": ["site"]},
        "select sqrt(avg(pow(score - confidence, 2))) as point from t group by rollup (site)",
        "select sum(point) from result",
    ),
    "worst_stratum": Operation("worst_stratum", {"rates": ["ok"], "by": "site"}, _BY_SITE, _LOWEST),
    "compare": Operation(
        "compare",
        {"key": "id", "rates": ["ok"], "by": "site"},
        _PAIRED,
        "select sum(mean_after), sum(delta) from result",
    ),
    "calibration": Operation(
        "calibration",
        {"outcome": "ok", "confidence": "confidence"},
        "select count(*) as n, avg(ok::int), avg(confidence) from t"
        " group by grouping sets ((), (floor(confidence * 10)))",
        "select sum(n) from result",
    ),
    "replicate_spread": Operation(
        "replicate_spread",
        {"replicate": "replicate", "rates": ["ok"]},
        "select stddev(rate) as sd from (select avg(ok::int) as rate from t group by replicate)",
        "select sd from result",
    ),
    "changed_items": Operation(
        "changed_items",
        {"key": "item", "rates": ["ok"]},
        "select item, count(*), avg(ok::int) from t group by item having min(ok) <> max(ok)",
        "select count(*) from result",
    ),
    "grade": Operation("grade", {"scorecard": _CARD}, f"{_BY_SITE} limit 1", _LOWEST),
}

AREAS = {"draws": _DRAWS, "checks": _CHECKS, "scores": _SCORES}
OPERATIONS = _DRAWS | _CHECKS | _SCORES
