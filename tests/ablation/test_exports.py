import csv
import json

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from tests.ablation.studies import IN_RANGE, distance, rows, sensor_study, sensors, study_file

import assay


def filled_in(folder):
    results = pd.read_csv(folder / "results.csv")
    results["value"] = [distance(pq.read_table(folder / file), seed=0) for file in results["file"]]
    return results


def test_the_commands_give_the_effects_of_a_run(cli, tmp_path):
    study = study_file(tmp_path / "s", strategies=["drop_each", "drop_all"])
    assert "Wrote 15 evaluations" in cli("export", study, "job").stdout
    assert len(list((tmp_path / "job/train").iterdir())) == 7
    filled_in(tmp_path / "job").to_csv("job/results.csv", index=False)
    loaded = cli("load-results", study, "job", "--format", "json").json
    assert loaded == [pytest.approx(row) for row in cli("ablate", study, "--format", "json").json]
    assert "has been filled in" in cli("export", study, "job", exit=2).stderr


def test_keys_and_scores_for_each_row(tmp_path):
    def hook(train, *, seed, holdout):
        return {
            "id": holdout["id"],
            "error": [i * len(train) % (7 + seed) for i in holdout["id"].to_pylist()],
        }

    study = sensor_study(evaluate=hook, holdout={"share": 0.2}, by="sensor")
    manifest = study.export(tmp_path, keys_only=True)
    holdout = pq.read_table(tmp_path / manifest["holdout"])
    assert holdout.column_names == ["id"]
    results = pd.concat(
        pa.table(hook(pq.read_table(tmp_path / one["file"]), seed=one["seed"], holdout=holdout))
        .to_pandas()
        .rename(columns={"error": "value"})
        .assign(plan_id=manifest["plan_id"], metric="error", **one)
        for one in manifest["evaluations"]
    )
    expected = rows(study.run().stratum_effects)
    assert rows(study.load_results(results).stratum_effects) == list(map(pytest.approx, expected))
    with pytest.raises(assay.AssayError, match=r"59 rows .* among the 60 in the holdout"):
        study.load_results(results[1:])
    with pytest.raises(assay.AssayError, match=r"60 rows .* 0 of them"):
        study.load_results(results.assign(id=results["id"] + 1000))


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda r: r[1:], "lack the metric error of the version full, repeat 0"),
        (lambda r: r[:0], "lack the metric error"),
        (lambda r: pd.concat([r, r[:1]]), "version full, repeat 0 more than once"),
        (lambda r: r.assign(plan_id="pother"), "are for the plan pother"),
        (
            lambda r: r.replace({"version": {"in_range": "other"}}),
            "version other, repeat 0, which is not in the plan",
        ),
        (lambda r: r.assign(repeat=r["repeat"] + 1), "repeat 5, which is not in the plan"),
        (lambda r: r.assign(repeat=r["repeat"] + 0.25), "not in the plan"),
        (lambda r: r.assign(value=None), "missing or infinite"),
        (lambda r: r.drop(columns="value"), "in the results, there is no column 'value'"),
    ],
)
def test_wrong_results_are_refused(spoil, message, tmp_path):
    sensor_study().export(tmp_path)
    with pytest.raises(assay.AssayError, match=message):
        sensor_study().load_results(spoil(filled_in(tmp_path)))


@pytest.mark.parametrize(
    "changes",
    [
        {
            "source": sensors().set_column(
                1, "sensor", pa.array(["c"] + ["a", "b", "a"] * 99 + ["a", "b"])
            )
        },
        {"checks": [IN_RANGE | {"between": [-10, 200]}]},
        {"seed": 1},
        {"control": assay.Stratified("sensor")},
    ],
)
def test_results_for_other_data_or_another_plan_are_refused(changes, tmp_path):
    sensor_study().export(tmp_path)
    with pytest.raises(assay.AssayError, match="are for the plan p"):
        sensor_study(**changes).load_results(filled_in(tmp_path))


def test_the_template_holds_no_formula_and_still_loads(tmp_path):
    study = sensor_study(checks=[IN_RANGE | {"name": "=1+1"}])
    study.export(tmp_path)
    with (tmp_path / "results.csv").open() as file:
        assert "'=1+1" in {row["version"] for row in csv.DictReader(file)}
    assert rows(study.load_results(filled_in(tmp_path)).effects)[0]["variant"] == "=1+1"


def test_the_format_is_frozen(tmp_path):
    """An export that is away being trained on must load in every later release."""
    manifest = sensor_study(holdout={"share": 0.2}).export(tmp_path)
    assert (manifest["format"], manifest["plan_id"]) == (1, "pf36651dc0e24f16b00c6")
    (tmp_path / "manifest.json").write_text(json.dumps(manifest | {"format": 2}))
    with pytest.raises(assay.AssayError, match=r"format 2.*Upgrade"):
        sensor_study().load_results(tmp_path)
