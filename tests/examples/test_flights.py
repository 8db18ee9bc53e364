import shutil
from pathlib import Path

import yaml

import assay

EXAMPLE = Path(__file__).parents[2] / "examples/flights"


def test_the_study_finds_what_its_readme_says(tmp_path):
    for name in ("flights.parquet", "model.py"):
        shutil.copy(EXAMPLE / name, tmp_path)
    study = yaml.safe_load((EXAMPLE / "study.yml").read_text())
    study["ablation"]["repeats"] = 3
    (tmp_path / "study.yml").write_text(yaml.safe_dump(study))

    result = assay.Ablation.from_file(tmp_path / "study.yml").run()

    assert dict(result.effects.select("variant, verdict").fetchall()) == {
        "no_placeholder": "helps",
        "delay_matches_clock": "helps",
        "has_departure": "hurts",
        "usual_hours": "inconclusive",
    }
    hurt = result.stratum_effects.filter(
        "verdict = 'hurts' and grain = 'carrier' and variant <> 'has_departure'"
    )
    assert hurt.select("variant, stratum").fetchall() == [("delay_matches_clock", "carrier=VX")]
