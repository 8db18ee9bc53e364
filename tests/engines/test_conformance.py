"""Each engine gives the known answer for every expression of macros/engines/interface."""

import math
import random
import struct

import pyarrow as pa
import pytest
from tests.engines.marks import without_jvm
from tests.engines.project import Project

from assay.runtime.macros import call, render

pytestmark = pytest.mark.engines


@pytest.mark.on_variants
@pytest.mark.parametrize("name", ["values", "arithmetic", "rows", "draw"])
def test_known_answers(engine, name):
    [faults] = engine.query(call("_conformance_queries", dialect=engine.name)[name])[1]
    assert [fault for fault in faults if fault] == []


@without_jvm
def test_self_check_passes(engine, tmp_path):
    [result] = Project(tmp_path, engine).dbt("run-operation", "assay.self_check").results
    assert result.status == "success"


def doubles():
    rng = random.Random(0)
    any_bits = [struct.unpack("d", rng.randbytes(8))[0] for _ in range(1000)]
    short = [float(f"{digit}e{power}") for digit in (1, 2, 5, 7.5) for power in range(-323, 308)]
    ordinary = [rng.uniform(-1, 1) * 10 ** rng.randrange(-6, 20) for _ in range(1500)]
    return [x for x in any_bits + short + ordinary if math.isfinite(x)]


@pytest.mark.parametrize("column_type", [None, {"kind": "float"}], ids=["unknown", "known"])
def test_a_double_is_spelled_as_python_spells_it(engine, column_type):
    values = doubles()
    engine.load("conformance", "doubles", pa.table({"x": values}))
    text = render("_as_text", "x", column_type, dialect=engine.name)
    spelled = dict(engine.query(f"select x, {text} from conformance.doubles")[1])
    expected = {x: str(int(x)) if x % 1 == 0 and abs(x) < 9e18 else repr(x) for x in values}
    assert [(spelled[x], text) for x, text in expected.items() if spelled[x] != text] == []
