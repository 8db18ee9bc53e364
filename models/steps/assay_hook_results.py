"""Calls the hook of each study that names `evaluate`. No other study needs Python."""

from typing import Any


def model(dbt: Any, session: Any) -> Any:
    try:
        from assay.ablation.dbt import hook_results
    except ImportError as error:
        raise ImportError(
            "assay: a study with `evaluate` needs assay's Python package where dbt runs. "
            "Install it with `pip install ./dbt_packages/assay`, or name a table of `results`."
        ) from error

    return hook_results(dbt.ref("assay", "assay_hook_inputs"), session)
