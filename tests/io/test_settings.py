"""A YAML file means what its writer meant, or is refused with its line."""

import sys
from datetime import date, datetime

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from assay import AssayError
from assay.io.yaml_files import read_yaml, to_yaml

LAUGHS = "l0: &l0 [a, a]\n" + "".join(
    f"l{i}: &l{i} [{', '.join([f'*l{i - 1}'] * 9)}]\n" for i in range(1, 20)
)
MERGES = "m0: &m0 {a: 1}\n" + "".join(
    f"m{i}: &m{i} {{<<: [{', '.join([f'*m{i - 1}'] * 9)}]}}\n" for i in range(1, 12)
)
TOO_MUCH = {
    "aliases": LAUGHS,
    "merges": MERGES,
    "text": f"a: &a {'x' * 1_000_000}\nb: [{'*a, ' * 10_000}]",
    "nesting": "[" * 500_000,
    "chain": "a0: &a0 []\n" + "".join(f"a{i}: &a{i} [*a{i - 1}]\n" for i in range(1, 100)),
    "values": "[" + "1," * 900_000 + "]",
    "size": "#" * 3_000_000,
}


def test_plain_words_and_codes_stay_text(saved):
    text = ["NO", "on", "yes", "007", "0x1F", "12:30", "1_0", "1.2.3", "01.5", "="]
    assert read_yaml(saved(f"[{', '.join(text)}]")) == text


def test_numbers_booleans_and_dates_are_read(saved):
    found = read_yaml(saved("[1e-3, 1E3, -.5, 2., 10_000, -7, 0, .inf, True, ~, 2024-01-31]"))
    expected = [0.001, 1000.0, -0.5, 2.0, 10000, -7, 0, float("inf"), True, None, date(2024, 1, 31)]
    assert [(value, type(value)) for value in found] == [(v, type(v)) for v in expected]


WORDS = st.sampled_from(
    ["NO", "007", "1e-3", "1_000", "12:30", "2024-01-31", "~", "=", "<<", "\x85"]
)
SCALARS = (
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.dates() | WORDS
) | (st.just(datetime(2024, 1, 2, 3, 4, 5, 6)) | st.text())
KEYS = WORDS | st.text()


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(st.dictionaries(KEYS, SCALARS | st.lists(SCALARS | st.dictionaries(KEYS, SCALARS))))
def test_what_is_written_is_read_back_here_and_by_dbt(tmp_path_factory, document):
    path = tmp_path_factory.getbasetemp() / "written.yml"
    path.write_text(to_yaml(document, "a\x1b\u2028b: 1"), encoding="utf-8")
    assert repr(read_yaml(path)) == repr(yaml.safe_load(path.read_bytes())) == repr(document)


def test_what_is_written_is_laid_out_for_people():
    limits = (0, 1.5)
    checks = [{"column": "é", "between": limits}, {"column": "b", "between": limits}]
    assert to_yaml({"checks": checks}, "Edit me.") == (
        "# Edit me.\nchecks:\n  - column: é\n    between: [0, 1.5]\n"
        "  - column: b\n    between: [0, 1.5]\n"
    )


def test_a_merged_key_may_be_overridden(saved):
    assert read_yaml(saved("a: &a {x: 1, y: 2}\nb: {<<: *a, y: 3}"))["b"] == {"x": 1, "y": 3}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_from_windows_is_read(saved, encoding):
    assert read_yaml(saved("a: é\r\nb: 1\r\n".encode(encoding))) == {"a": "é", "b": 1}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a: 1\nb: {c: [a], d: a}\na: 2", "line 3: the key 'a' is repeated"),
        ("a: [1\nb: 2", "line 2: .*from line 1"),
        ("a:\n\tb: 1", "line 2: .*spaces and not tabs"),
        ("a:\u00a01\nb: 2", "no-break space"),
        ("a: 2024-02-30", "line 1: '2024-02-30' is not valid"),
        ("a: " + "9" * 5000, "line 1: .* is not valid"),
        ("a: &a [*a]", "names no finished anchor"),
        ("a: {{ x }}", "line 1"),
        ("a: !!python/name:os.getcwd", "line 1: could not determine a constructor"),
        ("a: 1\n---\nb: 2", "line 2"),
        (b"a: \xe9", "Save it as UTF-8"),
        ("# nothing", "is empty"),
    ],
    ids=lambda value: repr(value[:20]),
)
def test_a_mistake_is_one_line(saved, content, message):
    with pytest.raises(AssayError, match=message) as raised:
        read_yaml(saved(content, "study.yml"))
    assert "study.yml" in str(raised.value)
    assert "\n" not in str(raised.value)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(AssayError, match=r"cannot read .*absent\.yml: No such file"):
        read_yaml(tmp_path / "absent.yml")


@pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")
@pytest.mark.parametrize("name", TOO_MUCH)
def test_too_much_is_refused_under_caps_on_memory_and_time(saved, start, name):
    saved("x\n1\n")
    saved(TOO_MUCH[name], "checks.yml")
    caps = (
        "from resource import *; setrlimit(RLIMIT_DATA, [10**9] * 2); setrlimit(RLIMIT_CPU, [9, 9])"
    )
    process = start("check", "data.csv", "--checks", "checks.yml", "--threads", 1, before=caps)
    _, error = process.communicate()
    assert process.returncode == 2
    assert "the limit of" in error or "maximum nesting" in error
