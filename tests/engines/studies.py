"""A project with two studies that between them use every model of the package but the hook's."""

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
            "holdout": {"model": "late"},
            "control": {"matched": ["site"]},
            "repeats": 3,
            "seed": 7,
        },
    },
}

PLAN_ID = "(select max(plan_id) from {{ ref('assay', 'assay_plan') }} where study %s 'plain')"
AWKWARD = "{{ source('fixtures', 'awkward') }}"
MODELS = {
    "sites": "select 'a' as site union all select 'b'",
    "early": f"{{{{ config(materialized='ephemeral') }}}} select * from {AWKWARD} where id < 50",
    "late": f"select * from {AWKWARD} where id >= 50",
    "rich_training": """{{ assay.training_rows("it's rich") }}""",
    "rich_holdout": """{{ assay.holdout_rows("it's rich") }}""",
    "one_version": "{{ assay.training_rows('plain', 'flagged', 1) }}",
    "row_results": f"""
        with fitted as (
            select assay_version as version, assay_repeat as repeat,
                avg(case when score < 1000 then score else 0 end) / 20 as guess
            from {{{{ ref('rich_training') }}}} group by 1, 2)
        select {PLAN_ID % "<>"} as plan_id, version, repeat, part, item, metric, case
            when metric = 'error' then abs(hit - guess)
            when abs(hit - guess) < 0.5 then 1 else 0 end as value
        from fitted cross join {{{{ ref('rich_holdout') }}}}
        cross join (select 'error' as metric union all select 'near') as metrics""",
    "table_results": f"""
        select {PLAN_ID % "="} as plan_id, assay_version as version, assay_repeat as repeat,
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
