"""A recipe gives the cleaned table, from Python and from the command."""

import datetime as dt
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pytest

import assay
from assay.io.yaml_files import to_yaml

TABLE = pa.table(
    {
        "id": [5, 4, 3, 2, 1],
        "x": pa.array([0, 7, 900, None, 7], pa.int16()),
        "Site Name": ["a", "b", "c", "d", "b"],
        "y": [1.0, 2.0, -3.0, 4.0, 5.0],
    }
)
ZERO = {"name": "zero", "column": "x", "gt": 0, "missing": "pass", "action": "repair"}
FILLED = ZERO | {"repair": "median", "value": 6, "reason": "It helps."}
ONCE = {"name": "once", "unique": ["Site Name"], "action": "remove"}
LABEL = {"name": "label", "column": "y", "ge": 0, "action": "repair", "repair": "clip"}


def recipe(*checks, **settings):
    return {"format": 1, "key": [], "target": "y", "checks": list(checks)} | settings


def cleaned(*checks, table=TABLE, serving=False, **settings):
    return assay.apply(table, recipe(*checks, **settings), serving).to_arrow_table()


def test_it_removes_and_repairs_in_input_order():
    result = cleaned(ONCE, FILLED, LABEL, {"column": "x", "lt": 5, "action": "keep"})
    expected = {
        "id": [5, 4, 3, 2],
        "x": [6, 7, 900, None],
        "Site Name": list("abcd"),
        "y": [1, 2, 0, 4],
    }
    assert result.to_pydict() == expected
    assert result.schema.types == TABLE.schema.types


def test_the_key_settles_which_copy_stays():
    assert cleaned(ONCE, key=["id"])["id"].to_pylist() == [5, 3, 2, 1]


def test_checks_judge_the_table_as_it_came_and_the_first_repair_wins():
    six = {"name": "six", "column": "x", "ne": 6, "missing": "pass", "action": "remove"}
    later = ZERO | {"name": "later", "gt": 10, "repair": {"expr": "x + 100"}}
    assert cleaned(FILLED, six, later)["x"].to_pylist() == [6, 107, 900, None, 107]


def test_serving_needs_only_the_columns_that_it_repairs():
    result = cleaned(ONCE, FILLED, LABEL, table=TABLE.select(["x"]), serving=True, key=["id"])
    assert result.to_pydict() == {"x": [6, 7, 900, None, 7]}


def test_a_learned_value_is_not_rounded_to_the_type_of_a_new_file():
    assert cleaned(FILLED | {"value": 6.5}, serving=True)["x"][0].as_py() == 6.5


@pytest.mark.parametrize(
    ("value", "check"), [(6.5, {"gt": 0}), (dt.date(2024, 1, 2), {"not_null": True})]
)
def test_a_column_that_a_small_file_leaves_empty_is_filled(tmp_path, value, check):
    (tmp_path / "one.csv").write_text("id,x\n1,\n")
    step = {"column": "x", **check, "action": "repair", "repair": "median", "value": value}
    assert cleaned(step, table=tmp_path / "one.csv", serving=True)["x"].to_pylist() == [value]


def test_an_empty_recipe_changes_nothing():
    assert cleaned().to_pydict() == TABLE.to_pydict()


def test_another_table_may_be_a_frame():
    known = {"column": "id", "in_table": pa.table({"id": [1, 4]}), "action": "remove"}
    assert cleaned(known)["id"].to_pylist() == [4, 1]


@pytest.mark.parametrize(
    ("written", "message"),
    [
        ([FILLED], "must be a mapping"),
        ({"checks": [FILLED]}, "starts with `format: 1`"),
        (recipe(format=2), "Upgrade assay"),
        (recipe(targit="y"), "Did you mean 'target'"),
        (recipe("zero"), "check 1 must be a mapping"),
        (recipe({"column": "x", "gt": 0}), "no `action`"),
        (recipe(ONCE | {"action": "remov"}), "Did you mean 'remove'"),
        (recipe(ZERO), "exactly one `repair`"),
        (recipe(ZERO | {"repair": ["clip", "missing"]}), "exactly one `repair`"),
        (recipe(ZERO | {"repair": "median"}), "learns nothing"),
        (recipe(FILLED | {"value": "six"}), "does not suit 'x'"),
        (recipe(FILLED | {"repair": "clip"}), "would ignore it"),
        (recipe(FILLED | {"column": "xx"}), "'zero': there is no column 'xx'"),
        (recipe(ZERO | {"repair": {"expr": "xx + 1"}}), "'zero'.*xx"),
        (recipe(ZERO | {"repair": {"expr": "avg(x)"}}), "'zero'"),
        (recipe(FILLED | {"where": "Y > 0"}), "reads the target"),
        (recipe(ZERO | {"repair": {"expr": '"y" * 2'}}), "reads the target"),
        (recipe(FILLED | {"gt": {"column": "y"}}), "reads the target"),
    ],
)
def test_a_mistake_is_named(written, message):
    with pytest.raises(assay.AssayError, match=message):
        assay.apply(TABLE, written, serving=True)


def test_the_command_says_what_it_did(cli):
    Path("data.csv").write_text("x,site,y\n0,a,1\n0,a,2\n,b,3\n7,c,4\n")
    Path("recipe.yml").write_text(
        "format: 1\ntarget: y\nchecks:\n"
        "- {name: once, unique: [site], action: remove}\n"
        "- {name: zero, column: x, gt: 0, action: repair, repair: missing}\n"
    )
    said = cli("apply", "data.csv", "--recipe", "recipe.yml", "--out", "clean.csv").stderr
    assert Path("clean.csv").read_text() == "x,site,y\n,a,1\n,b,3\n7,c,4\n"
    assert said.splitlines()[1:] == [
        "once: removed 1 row",
        "zero: set x to missing in 1 row",
        "Kept 3 of 4 rows.",
    ]
    assert assay.apply("data.csv", "recipe.yml", serving=True).shape == (4, 3)


@pytest.mark.parametrize(
    ("value", "kind"),
    [
        (Decimal("0.12345678901234567891"), pa.decimal128(38, 20)),
        (dt.time(9, 30), None),
        (dt.timedelta(days=1, seconds=5), None),
        (dt.datetime(2024, 1, 2, 3, tzinfo=dt.UTC), None),
        (0.10000000149011612, pa.float32()),
        ("NO", pa.dictionary(pa.int8(), pa.string())),
    ],
)
def test_a_learned_value_survives_the_file(tmp_path, value, kind):
    step = {"column": "x", "not_null": True, "action": "repair", "repair": "mode", "value": value}
    (tmp_path / "recipe.yml").write_text(to_yaml(recipe(step)))
    result = assay.apply(pa.table({"x": pa.array([value, None], kind)}), tmp_path / "recipe.yml")
    assert result.aggregate("count(x), count(distinct x)").fetchall() == [(2, 1)]
