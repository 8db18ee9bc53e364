"""A hook that is named in a study file, on workers that cannot import it."""

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import assay

distributed = pytest.importorskip("distributed")

STUDY = """
table: data.parquet
key: id
checks: [{name: small, column: id, lt: 30}]
ablation: {evaluate: "model:evaluate", repeats: 1, control: none}
"""


@pytest.fixture(scope="module")
def executor():
    settings = {"n_workers": 1, "threads_per_worker": 1, "dashboard_address": None}
    with distributed.Client(host="127.0.0.1", **settings) as client:
        yield client.get_executor()


def score_of_full(folder, executor, **modules):
    pq.write_table(pa.table({"id": range(40)}), folder / "data.parquet")
    (folder / "study.yml").write_text(STUDY)
    for name, text in modules.items():
        (folder / f"{name}.py").write_text(text)
    result = assay.Ablation.from_file(folder / "study.yml").run(executor=executor)
    return result.evaluations.filter("version = 'full'").select("value").fetchall()[0][0]


@pytest.mark.parametrize("factor", [2, 3])
def test_the_hook_travels_with_its_own_modules(tmp_path, executor, factor):
    model = "import sizes\ndef evaluate(train, *, seed):\n    return sizes.scaled(train)"
    sizes = f"def scaled(rows):\n    return {factor} * len(rows)"
    assert score_of_full(tmp_path, executor, model=model, sizes=sizes) == 40 * factor


def test_a_hook_that_cannot_travel_is_an_error(tmp_path, executor):
    model = "import threading\nLOCK = threading.Lock()\ndef evaluate(train, *, seed):\n    LOCK"
    with pytest.raises(assay.AssayError, match="No module named 'model'"):
        score_of_full(tmp_path, executor, model=model)
