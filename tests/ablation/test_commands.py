import pyarrow.parquet as pq
import pytest
import yaml
from tests.ablation.studies import HOOK, rows, sensors, study_file

import assay


def test_sensors(cli, tmp_path):
    study = study_file(tmp_path / "s")
    printed = cli("ablate", study, "--out", "out").stdout
    assert "in_range: Remove the rows." in printed
    effects = pq.read_table("out/effects.parquet").to_pylist()
    assert [(row["n_removed"], row["verdict"]) for row in effects] == [(13, "helps")]
    assert effects == rows(assay.Ablation.from_file(study).run().effects)
    assert "in_range" in (tmp_path / "out/report.html").read_text()


def test_the_plan_imports_no_hook(cli, tmp_path):
    study = study_file(tmp_path / "s", "raise SystemExit('imported')")
    assert "15 evaluations in all." in cli("ablate", study, "--plan").stdout
    plan = cli("ablate", study, "--plan", "--format", "json").json
    assert [row["n_removed"] for row in plan] == [0, 13, 13]
    assert "importing the hook" in cli("ablate", study, exit=2).stderr


def test_every_strategy_in_a_file(cli, tmp_path):
    study = study_file(tmp_path / "s", HOOK.replace("np.mean", "np.nanmean"), tolerance=1)
    study.write_text(
        study.read_text().replace(
            "ablation:\n",
            """rollup: {means: [reading], by: [sensor]}
ablation:
  strategies:
    - drop_all_but_each
    - drop_checks: [in_range]
    - drop_groups: {column: sensor}
    - sweep_check: {name: in_range, param: max, values: [22, 200]}
    - sweep_score: {column: reading, shares: [0.02], remove: highest}
    - inject: {kind: null, column: reading, check: in_range, rates: [0.1]}
    - inject: {kind: reading * 10, column: reading, check: in_range, rates: [0.05, 0.1]}
    - shapley
""",
        )
    )
    printed = cli("ablate", study, "--out", "out").stdout
    assert "all_but_in_range is left out: it removes no row." in printed
    assert pq.read_table("out/effects.parquet").num_rows == 10
    assert pq.read_table("out/shapley.parquet")["share"].to_pylist() == [1]
    # Each injected row adds about 180 to the sum, so a share of 1/180 moves the mean by 1.
    assert pq.read_table("out/thresholds.parquet")["error"][1].as_py() == pytest.approx(
        1 / 180, rel=0.05
    )
    assert pq.read_table("out/table_rollups.parquet")["n"].to_pylist() == [300, 200, 100]


def test_a_study_names_how_to_read_its_csv(cli, tmp_path):
    study = study_file(tmp_path / "s")
    expected = cli("ablate", study, "--format", "json").json
    sensors().to_pandas().to_csv(study.parent / "r.csv", sep=";", decimal=",", index=False)
    settings = yaml.safe_load(study.read_text())
    study.write_text(yaml.safe_dump(settings | {"table": {"path": "r.csv", "decimal": ","}}))
    assert cli("ablate", study, "--format", "json").json == expected
    study.write_text(yaml.safe_dump(settings | {"table": "r.csv"}))
    assert cli("ablate", study, "--format", "json", "--decimal", ",").json == expected


def test_a_failing_hook_prints_its_own_traceback(cli, tmp_path):
    study = study_file(tmp_path / "s", "def evaluate(train, seed):\n    return 1 / (seed - 2)\n")
    message = cli("ablate", study, exit=2).stderr
    assert 'sensor_model.py", line 2' in message
    assert "version 'full' with seed 2" in message and "--resume" in message


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"repeat": 3}, "unknown key 'repeat'. Did you mean 'repeats'?"),
        ({"strategies": ["drop_eac"]}, "Did you mean 'drop_each'?"),
        ({"evaluate": "nowhere:evaluate"}, "nowhere.py"),
        ({"evaluate": "sensor_model:evalute"}, "Did you mean 'evaluate'?"),
        ({"pass_as": "numpy"}, "pass_as cannot be 'numpy'"),
    ],
)
def test_mistakes(changes, message, cli, tmp_path):
    assert message in cli("ablate", study_file(tmp_path / "s", **changes), exit=2).stderr


def test_check_determinism_is_a_gate(cli, tmp_path):
    assert cli("check-determinism", study_file(tmp_path / "a"), "--format", "json").json == [
        {"metric": "error", "deterministic": True, "uses_seed": False}
    ]
    unseeded = "import os\ndef evaluate(train, seed):\n    return int.from_bytes(os.urandom(6))\n"
    assert (
        "two scores"
        in cli("check-determinism", study_file(tmp_path / "b", unseeded), exit=1).stderr
    )
