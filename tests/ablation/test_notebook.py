"""DuckDB, standard error and a function's source all behave otherwise in a Jupyter kernel."""

import pytest
from jupyter_client import KernelManager


@pytest.fixture
def cell(tmp_path, monkeypatch):
    """Runs code in a kernel, and returns all that it printed."""
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    kernel = KernelManager()
    kernel.start_kernel(cwd=tmp_path)
    client = kernel.client()
    client.start_channels()

    def run(code):
        messages = []
        reply = client.execute_interactive(code, output_hook=messages.append, timeout=120)
        assert reply["content"]["status"] == "ok", reply["content"]["evalue"]
        return "".join(message["content"].get("text", "") for message in messages)

    try:
        client.wait_for_ready(120)
        yield run
    finally:
        client.stop_channels()
        kernel.shutdown_kernel(now=True)


def test_a_study_in_a_notebook_without_widgets(cell):
    cell("""
import assay, assay.runtime.progress, pandas as pd
assay.runtime.progress._PATIENCE_SECONDS = 0
checks = [{"name": "small", "column": "x", "lt": 90}]
rows, test = pd.DataFrame({"x": range(100)}), pd.DataFrame({"x": range(1000)})

def evaluate(train, seed):
    return train.x.mean() - test.x.mean()
""")
    run = """
result = assay.Ablation(rows, checks, evaluate=evaluate, repeats=1, cache="cache").run()
print("reused", result.reused)
"""
    first = cell(run)
    assert "Training 3/3" in first and "reused 0" in first
    assert "reused 3" in cell("mean = 'no concern of the hook'" + run)
    assert "reused 0" in cell("test.loc[500, 'x'] = 0" + run)
