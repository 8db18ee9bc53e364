"""What the release 0.1.0 stored still opens. It made everything in study/ from study.yml."""

import json
import shutil
import sys
from pathlib import Path

import pyarrow.parquet as pq
import pytest

import assay

STORED = Path(__file__).parent / "study"


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(STORED, tmp_path / "study")


def assert_scores_as_stored(result):
    stored = pq.read_table(STORED / "tables/evaluations.parquet").to_pylist()
    assert result.evaluations.to_arrow_table().to_pylist() == list(map(pytest.approx, stored))


def test_an_export_loads(folder):
    study = assay.Ablation.from_file(folder / "study.yml")
    assert_scores_as_stored(study.load_results(folder / "export"))


def test_a_new_export_has_the_same_manifest(folder):
    stored = json.loads((folder / "export/manifest.json").read_text())
    assert assay.Ablation.from_file(folder / "study.yml").export(folder / "new") == stored


@pytest.mark.skipif(sys.version_info[:2] != (3, 11), reason="a hook is known by its bytecode")
def test_a_cache_is_reused(folder):
    result = assay.Ablation.from_file(folder / "study.yml", cache=folder / "cache").run()
    assert (result.reused, result.trained) == (12, 1)
    assert_scores_as_stored(result)


def test_result_tables_keep_their_columns_and_their_folder_is_replaced(folder):
    assay.Ablation.from_file(folder / "study.yml").run().write(folder / "tables")
    for path in STORED.glob("tables/*.parquet"):
        old, new = pq.read_schema(path), pq.read_schema(folder / "tables" / path.name)
        assert [new.field(name) for name in old.names] == list(old), path.name
