"""A project with studies that between them use every model of the package but the hook's."""

from tests.engines import fixtures
from tests.engines.project import Project

STUDIES = {
    "it's rich": {
        "source": ["fixtures", "awkward"],
        "key": ["part", "item"],
        "checks": [
            {"name": "modest", "column": "score", "le": 30},
            {"name": "known", "column": "site", "in_table": "sites", "missing": "pass"},
        ],
        "rollup": {"rates": ["flag"], "means": ["score"], "by": ["site", "select"], "min_n": 5},
        "ablation": {
            "results": "row_results",
            "metric": "error",
            "higher_is_better": {"error": False, "near": True},
            "tolerance": 0.001,
            "holdout": {"share": 0.3, "by": ["hit"]},
            "control": {"stratified": ["Mixed Case"]},
            "repeats": 3,
            "by": ["select"],
            "min_n": 5,
            "strategies": [
                "drop_each",
                "drop_all_but_each",
                "shapley",
                {"drop_groups": {"column": "Mixed Case"}},
                {"inject": {"kind": "null", "column": "score", "check": "modest", "rates": [0.3]}},
            ],
        },
    },
    "plain": {
        "model": "early",
        "key": "big_id",
        "checks": [{"name": "flagged", "column": "flag", "eq": True}],
        "ablation": {
            "results": "table_results",
            "higher_is_better": True,
            "holdout": {"model": "late"},
            "control": {"matched": ["site"]},
            "repeats": 3,
            "seed": 7,
        },
    },
    "folded": {
        "model": "readings",
        "key": "id",
        "checks": [
            {"name": "real", "column": "x", "lt": 99, "repair": ["median", "clip"]},
            {"name": "once", "unique": ["batch"]},
        ],
        "ablation": {
            "results": "predictions",
            "target": "y",
            "metrics": ["rmse"],
            "holdout": {"folds": 2},
            "repeats": 3,
            "by": ["site"],
            "min_n": 5,
        },
    },
    "latest": {
        "model": "readings",
        "key": "id",
        "checks": [{"name": "real", "column": "x", "lt": 99, "repair": "mean"}],
        "ablation": {"target": "y", "holdout": {"share": 0.25, "order_by": "id"}, "repeats": 1},
    },
}

PLAN_ID = "(select max(plan_id) from {{ ref('assay', 'assay_plan') }} where study = %s)"
RICH = """{{ assay._literal("it's rich") }}"""
AWKWARD = "{{ source('fixtures', 'awkward') }}"
MODELS = {
    "sites": "select 'a' as site union all select 'b'",
    "early": f"{{{{ config(materialized='ephemeral') }}}} select * from {AWKWARD} where id < 50",
    "late": f"select * from {AWKWARD} where id >= 50",
    "rich_training": """{{ assay.training_rows("it's rich") }}""",
    "rich_holdout": """{{ assay.holdout_rows("it's rich") }}""",
    "one_version": "{{ assay.training_rows('plain', 'flagged', 1) }}",
    "readings": f"""
        select id, id - case when id % 9 = 1 then 1 else 0 end as batch, id % 2 as site,
            case when id % 10 = 3 then 999 else id % 7 end as x, id % 7 + id % 3 as y
        from {AWKWARD}""",
    "folded_training": "{{ assay.training_rows('folded') }}",
    "folded_holdout": "{{ assay.holdout_rows('folded') }}",
    "latest_holdout": "{{ assay.holdout_rows('latest') }}",
    "predictions": f"""
        with fitted as (
            select assay_version, assay_repeat, assay_fold,
                {{{{ assay._double('sum(y)') }}}} / sum(x) as slope
            from {{{{ ref('folded_training') }}}} group by 1, 2, 3)
        select {PLAN_ID % "'folded'"} as plan_id, assay_version as version, assay_repeat as repeat,
            id, slope * x as prediction
        from fitted join {{{{ ref('folded_holdout') }}}} using (assay_version, assay_fold)""",
    "row_results": f"""
        with fitted as (
            select assay_version as version, assay_repeat as repeat,
                avg(case when score < 1000 then score else 0 end) / 20 as guess
            from {{{{ ref('rich_training') }}}} group by 1, 2)
        select {PLAN_ID % RICH} as plan_id, version, repeat, part, item, metric, case
            when metric = 'error' then abs(hit - guess)
            when abs(hit - guess) < 0.5 then 1 else 0 end as value
        from fitted cross join {{{{ ref('rich_holdout') }}}}
        cross join (select 'error' as metric union all select 'near') as metrics""",
    "table_results": f"""
        select {PLAN_ID % "'plain'"} as plan_id, assay_version as version, assay_repeat as repeat,
            'total' as metric, sum(id) as value
        from ({{{{ assay.training_rows('plain') }}}}) as training group by 2, 3""",
}


def prepare(engine, folder):
    project = Project(folder, engine)
    engine.load("fixtures", "awkward", fixtures.AWKWARD)
    for name, jinja in MODELS.items():
        project.write(f"models/{name}.sql", jinja)
    sources = [{"name": "fixtures", "tables": [{"name": "awkward"}]}]
    project.write("models/sources.yml", {"sources": sources})
    project.configure(assay_studies=STUDIES)
    return project


def build(engine, folder):
    project = prepare(engine, folder)
    project.dbt("build")
    return project
