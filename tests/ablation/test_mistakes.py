"""Mistakes that would give a wrong verdict, or show only when the training is over."""

import pandas as pd
import pytest
from tests.ablation.studies import rows, sensor_study, sensors, study_file

import assay
from assay.reports.advice import advice

NEVER_CALLED = "def evaluate(train, seed):\n    raise SystemExit('trained')\n"


@pytest.mark.parametrize(
    ("options", "changes", "message"),
    [
        (["--out", "s/study.yml/out"], {}, "cannot write"),
        (["--report", "s/study.yml/report.html"], {}, "cannot write"),
        (["--cache", "s/study.yml/cache"], {}, "cannot write"),
        (["--report", "s/readings.parquet"], {}, "is an input"),
        ([], {"max_repeats": 9}, "goes with `repeats: auto`"),
        ([], {"by": {"role": "sensor"}, "holdout": {"share": 0.5}}, "the name 'role'"),
    ],
)
def test_they_are_refused_before_any_training(options, changes, message, cli, tmp_path):
    study = study_file(tmp_path / "s", NEVER_CALLED, **changes)
    assert message in cli("ablate", study, *options, exit=2).stderr


def test_an_injection_that_its_check_cannot_read_is_refused_before_any_training():
    study = sensor_study(evaluate=lambda train, seed: pytest.fail("trained"))
    with pytest.raises(assay.AssayError, match="convert"):
        study.inject("cast('x' || id as double)", "reading", "in_range", [0.1]).run()


@pytest.mark.parametrize(
    ("sql", "cause"),
    [
        ("cast(if(id = 299, 'x', '1') as double)", "convert string 'x'"),
        ("sum(reading)", "aggregate"),
        ("unnest([1, 2])", "unnest"),
        ("readng * 2", "Did you mean 'reading'"),
    ],
)
def test_the_plan_refuses_an_injection_that_could_fail(sql, cause):
    with pytest.raises(assay.AssayError, match=f"inject: .*{cause}"):
        sensor_study().inject(sql, "reading", rates=[0.01]).plan()


def test_an_injection_may_fail_on_rows_that_it_never_gets():
    study = sensor_study(evaluate=lambda train, seed: train["reading"].null_count, repeats=1)
    study.inject("if(reading > 45, error('invalid'), null)", "reading", rates=[0.1])
    assert rows(study.run().effects)[0]["delta"] == 30


def test_without_a_key_sorted_scores_go_back_to_their_rows_by_the_index():
    def rollups(arrange):
        def hook(train, seed, holdout):
            return arrange(holdout)[["reading"]].rename(columns={"reading": "error"})

        frame = sensors().to_pandas().sample(frac=1, random_state=0)
        settings = {"holdout": {"share": 0.5}, "by": "sensor", "repeats": 1, "key": None}
        return rows(sensor_study(frame, evaluate=hook, **settings).run().rollups)

    assert (
        rollups(lambda held: held.sort_values("reading"))
        == rollups(lambda held: held.reset_index(drop=True))
        == rollups(lambda held: held)
    )


def test_a_cell_that_adds_strategies_may_be_run_again():
    study = sensor_study().drop_each().shapley()
    once = rows(study.plan())
    assert rows(study.drop_each().shapley().plan()) == once


def test_a_frame_with_numbered_columns_takes_injections():
    frame = pd.DataFrame([1.5] * 100)
    study = assay.Ablation(frame, evaluate=lambda train, seed: train[0].count(), repeats=1)
    assert rows(study.inject("null", "0", rates=[0.1]).run().effects)[0]["delta"] == -10


def test_advice_points_out_a_control_that_removes_the_variants_own_rows():
    study = sensor_study(control=assay.Matched("sensor"), repeats=3).drop_groups("sensor", ["a"])
    (piece,) = advice(study.run().findings())
    readings = sensors().to_pandas().set_index("sensor")["reading"]
    change = abs(readings["b"].mean() - 20) - abs(readings.mean() - 20)
    assert f"Against the full table the change is {change:+.4g}" in piece.sentence
