"""Calls the hook of each study that names `evaluate`. No other study needs Python."""

from pathlib import Path
from typing import Any

import yaml


def model(dbt: Any, session: Any) -> Any:
    try:
        import pyarrow as pa

        from assay.ablation.dbt import score_study
    except ImportError as error:
        raise ImportError(
            "assay: a study with `evaluate` needs assay's Python package where dbt runs. "
            "Install it with `pip install ./dbt_packages/assay`, or name a table of `results`."
        ) from error

    inputs = dbt.ref("assay", "assay_hook_inputs")
    plan_ids = dict(dbt.ref("assay", "assay_plan").select("study, plan_id").fetchall())
    project = yaml.safe_load(inputs.filter("holds = 'studies'").select("studies").fetchall()[0][0])

    def rows(column: str) -> Any:
        return inputs.filter(f"holds = '{column}'").select(f"unnest({column})").to_arrow_table()

    results = []
    for name, study in project["studies"].items():
        for check in study["settings"].get("checks") or []:
            if check["kind"] == "in_table":
                check["in_table"]["table"] = rows(check["in_table"]["table"])
        tables = {role: rows(column) for role, column in study["inputs"].items()}
        scores = score_study(study["settings"], folder=Path(project["folder"]), **tables)
        for column, value in ("plan_id", plan_ids[name]), ("study", name):
            scores = scores.add_column(0, column, pa.repeat(value, len(scores)))
        results.append(scores)
    if not results:
        text = dict.fromkeys(["study", "plan_id", "version", "metric", "assay_row"], pa.string())
        return pa.schema(text | {"repeat": pa.int64(), "value": pa.float64()}).empty_table()
    return pa.concat_tables(results)
