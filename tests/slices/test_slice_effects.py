import numpy as np
import pytest
from tests.slices.studies import harms


@pytest.mark.parametrize("metric", ["squared_error", "rmse"])
def test_a_planted_harm_is_found_and_measured(metric):
    found, slice_scores = harms(seed=0, metric=metric, planted=True)
    (pair,) = (row for row in found if row["stratum"] == "region=3, device=1")
    assert any(row["grain"] == "y" for row in found)
    assert pair["condition"] == '"region" = 3 and "device" = 1'
    assert (pair["n"], pair["verdict"]) == (len(slice_scores), "hurts")
    expected = slice_scores.mean() if metric == "squared_error" else np.sqrt(slice_scores.mean())
    assert pair["mean"] == pytest.approx(expected)
    assert {row["variant"] for row in found} == {"check_0"}


@pytest.mark.parametrize("seed", range(3))
def test_checks_that_flag_random_rows_harm_no_slice(seed):
    assert not harms(seed, "squared_error", planted=False)[0]
