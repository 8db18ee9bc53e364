"""Runs the manual's examples, and looks in it for everything that is public."""

import functools
import inspect
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import click
import pytest
import yaml
from tests.engines.project import published

import assay
from assay.cli import main
from assay.runtime.session import Relation

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/*.md"))]
MANUAL = "\n".join(page.read_text() for page in PAGES)
FENCE = re.compile(r'^```(\w*)(?: title="(.*?)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)
END = "--- end of block ---"


def script_of(blocks):
    """One program that writes each titled block to its file, and runs the Python and shell ones."""
    lines = ["import pathlib, subprocess, sys", "sys.stdout.reconfigure(line_buffering=True)"]
    for language, title, text in blocks:
        if title:
            lines.append(f"pathlib.Path({title!r}).parent.mkdir(parents=True, exist_ok=True)")
            lines.append(f"pathlib.Path({title!r}).write_text({text!r})")
        elif language == "python":
            lines.append(text)
        elif language == "sh":
            lines.append(f"__import__('subprocess').run(['bash', '-ec', {text!r}], check=True)")
        lines.append(f"print({END!r})")
    return "\n".join(lines)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run_and_print_what_is_shown(page, tmp_path, tmp_path_factory):
    blocks = FENCE.findall(page.read_text())
    hidden = shutil.ignore_patterns(".*")
    shutil.copytree(ROOT / "examples/flights", tmp_path, ignore=hidden, dirs_exist_ok=True)
    for data in ROOT.glob("examples/*/*"):
        if data.suffix in (".csv", ".eval", ".parquet"):
            shutil.copy(data, tmp_path)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    env = os.environ | {"PATH": path, "COLUMNS": "200"}
    if "env_var('ASSAY_URL')" in page.read_text():
        env["ASSAY_URL"] = published(tmp_path_factory.mktemp("repository")).as_uri()
    run = subprocess.run(
        [sys.executable, "-c", script_of(blocks)],
        cwd=tmp_path,
        env=env,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
    )
    assert run.returncode == 0, run.stdout
    for (language, title, _), printed, shown in zip(
        blocks, run.stdout.split(END), blocks[1:], strict=False
    ):
        if language in ("python", "sh") and not title and shown[:2] == ("text", ""):
            for line in shown[2].splitlines():
                assert " ".join(line.removesuffix("...").split()) in " ".join(printed.split())


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, _, anchor in re.findall(r"\]\((?!http)([^)#]*)(#([^)]*))?\)", page.read_text()):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


def unmentioned(names):
    return [name for name in names if not re.search(rf"(?<![\w-]){re.escape(name)}\b", MANUAL)]


def test_every_function_method_and_argument_is_in_the_manual():
    public = [getattr(assay, name) for name in assay.__all__ if name != "AssayError"]
    methods = [m for name, m in vars(assay.Ablation).items() if not name.startswith("_")]
    functions = [*public, *filter(inspect.isfunction, methods)]
    arguments = {
        argument
        for function in functions
        if function is not assay.AblationResult
        for argument in inspect.signature(function).parameters
    }
    assert (
        unmentioned([*assay.__all__, *(f.__name__ for f in functions), *arguments - {"self"}]) == []
    )


def test_every_command_and_option_is_in_the_manual():
    context = click.Context(main)
    for name in main.list_commands(context):
        options = [o for o in main.get_command(context, name).params if isinstance(o, click.Option)]
        assert unmentioned([f"assay {name}", *(option.opts[0] for option in options)]) == []


def test_every_macro_is_in_the_manual_and_described_for_dbt():
    source = "\n".join(path.read_text() for path in ROOT.glob("macros/**/*.sql"))
    macros = {name for name in re.findall(r"{%-? macro ([a-z]\w*)", source) if "__" not in name}
    tests = set(re.findall(r"{%-? test (\w+)", source))
    described = {
        macro["name"]
        for path in ROOT.glob("macros/**/*.yml")
        for macro in yaml.safe_load(path.read_text())["macros"]
        if macro.get("description")
    }
    assert described == macros | {f"test_{name}" for name in tests}
    assert unmentioned([name.removeprefix("test_") for name in described]) == []


def test_every_result_has_its_names_in_one_table():
    page = (ROOT / "docs/results.md").read_text()
    relations = [
        name
        for name, member in vars(assay.AblationResult).items()
        if isinstance(member, functools.cached_property)
        and member.func.__annotations__["return"] in (Relation, Relation | None)
    ]
    assert "effects" in relations and "decisions" in relations
    names = [f"`result.{name}` | `{name}.parquet`" for name in relations]
    names += [f"`{model.stem}`" for model in ROOT.glob("models/*.sql")]
    assert [name for name in names if name not in page] == []


def test_one_file_adds_a_kind_of_check_and_one_a_strategy(tmp_path):
    for folder in ("python", "macros"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    for _, title, text in FENCE.findall((ROOT / "CONTRIBUTING.md").read_text()):
        (tmp_path / title).write_text(text)
    script = """
import assay
rows = {"x": [5, 10, 11, 15], "origin": ["JFK", "JFK", "EWR", None]}
study = assay.Ablation(rows, [{"name": "fives", "column": "x", "multiple_of": 5}])
plan = study.drop_each().add("keep_group", column="origin", value="JFK").plan()
print(plan.filter("kind = 'variant'").select("version, n_removed").fetchall())
"""
    env = os.environ | {"PYTHONPATH": str(tmp_path / "python")}
    printed = subprocess.check_output([sys.executable, "-c", script], env=env, text=True)
    assert printed == "[('fives', 1), ('only_JFK', 2)]\n"
