"""The hardest case of benchmarks/recipes.py, in which removing the row would double the error."""

from benchmarks import recipes


def test_one_huge_value_is_repaired_and_not_removed():
    found = recipes.study("One huge value", 0)
    gain = found["alone"] - found["recipe"]
    assert gain > 0.9 * (found["alone"] - found["true"])
    assert found["promised"][0] < gain < found["promised"][1]
    assert found["drop"] > 2 * found["alone"]
    assert "| One huge value | 1 | 29% | 100% |" in recipes.summary([found])
