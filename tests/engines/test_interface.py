"""An engine is a folder that implements macros/engines/interface. These tests need no engine."""

import re

import pytest
from tests.engines.project import ROOT

from assay.runtime import macros

MACROS = ROOT / "macros"
ENGINES = MACROS / "engines"
# What dbt's connection or catalogue must answer, or what changes no value. Other tests run these.
WITHOUT_KNOWN_ANSWER = {
    "_after_building",
    "_function_patterns",
    "_set_up_session",
    "_stored_types",
    "_string_token_pattern",
}


def text_of(folder):
    return "\n".join(path.read_text(encoding="utf-8") for path in sorted(folder.rglob("*.sql")))


def defined(prefix, folder):
    return set(re.findall(rf"macro {prefix}__(\w+)\(", text_of(folder)))


INTERFACE = set(re.findall(r"adapter\.dispatch\('(\w+)'", text_of(ENGINES / "interface")))
REQUIRED = set(re.findall(r"_not_implemented\('(\w+)'\)", text_of(ENGINES / "interface")))


def test_the_folders_are_the_tested_engines():
    folders = sorted(path.name for path in ENGINES.iterdir() if path.name != "interface")
    assert folders == macros.call("_tested_engines") == list(macros.DIALECTS)


def test_every_expression_has_a_default_so_that_dbt_parses_on_any_adapter():
    assert defined("default", ENGINES / "interface") == INTERFACE


@pytest.mark.parametrize("engine", macros.DIALECTS)
def test_a_folder_implements_the_interface(engine):
    assert REQUIRED - defined(engine, ENGINES / engine) == set()
    assert defined(engine, MACROS) - INTERFACE == set()


def test_the_manual_lists_what_an_adapter_must_implement():
    page = (ROOT / "docs" / "engines.md").read_text(encoding="utf-8")
    section = page.partition("## Other adapters")[2].partition("\n## ")[0]
    rows = "\n".join(line for line in section.splitlines() if line.startswith("|"))
    assert set(re.findall(r"`(_\w+)`", rows)) == REQUIRED


def test_every_expression_has_a_known_answer(monkeypatch):
    asked = set()
    dispatch = macros._Package._dispatch

    def recording(self, name, package):
        asked.add(name)
        return dispatch(self, name, package)

    monkeypatch.setattr(macros._Package, "_dispatch", recording)
    for engine in macros.DIALECTS:
        package = macros._Package(engine)
        for answers in "_known_values", "_known_arithmetic", "_known_rows", "_known_tables":
            package[answers]()
    assert INTERFACE - asked - {"_settings_guard"} == WITHOUT_KNOWN_ANSWER


def test_only_the_engines_folder_asks_for_an_engine_s_name():
    for folder in [*MACROS.iterdir(), ROOT / "models"]:
        if folder != ENGINES:
            assert not re.search(r"adapter\.(type|dispatch)|target\.type", text_of(folder)), folder
