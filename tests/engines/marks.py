"""Marks that keep a test off the engines on which it would add time and nothing else."""

import pytest

# Spark and Trino take seconds to plan each query.
without_jvm = pytest.mark.only_on("duckdb", "postgres")
