"""The logs in made/ were written by the tools themselves, and hold the expected figures."""

import json
import re
import shutil
import sys
from pathlib import Path

import pytest
from scipy.special import softmax

import assay

if sys.version_info >= (3, 14):
    import zipfile
else:
    from backports.zstd import zipfile

MADE = Path(__file__).parent / "made"
INSPECT, LM_EVAL = MADE / "inspect", MADE / "lm_eval"
EXAMPLE = Path(__file__).parents[2] / "examples" / "evaluation"


def rows(relation):
    return relation.to_arrow_table().to_pylist()


def points(source, **arguments):
    found = rows(assay.rollup(source, **arguments))
    return {(row["metric"], row["stratum"]): row["point"] for row in found}


def header(path):
    if path.suffix == ".json":
        return json.loads(path.read_bytes())
    with zipfile.ZipFile(path) as archive:
        return json.loads(archive.read("header.json"))


def headlines(path):
    scores = header(path)["results"]["scores"]
    return [(score["name"], next(iter(score["metrics"].values()))["value"]) for score in scores]


def inspect_figures(run):
    return {
        (name, f"task={path.stem}"): value
        for path in (INSPECT / run).iterdir()
        for name, value in headlines(path)
    }


def lm_eval_figures(run):
    (results,) = (LM_EVAL / run).glob("*/results*")
    return {
        (name.removesuffix(",none"), f"task={task}"): value
        for task, figures in json.loads(results.read_bytes())["results"].items()
        for name, value in figures.items()
        if re.fullmatch(r"(acc|acc_norm|exact_match),.*", name) and task != "free_text"
    }


def samples(task):
    return next(LM_EVAL.glob(f"before/*/samples_{task}_*"))


TOOLS = pytest.mark.parametrize(
    ("folder", "figures"), [(INSPECT, inspect_figures), (LM_EVAL, lm_eval_figures)]
)


@TOOLS
def test_each_point_is_the_tools_own_and_none_is_pooled(folder, figures):
    assert points(folder / "before") == pytest.approx(figures("before"))


@TOOLS
def test_items_are_paired_within_their_task(folder, figures):
    before, after = figures("before"), figures("after")
    found = rows(assay.compare(folder / "before", folder / "after"))
    deltas = {(row["metric"], row["stratum"]): row["delta"] for row in found}
    assert deltas == pytest.approx({cell: after[cell] - before[cell] for cell in before})
    assert {row["n"] for row in found} == {8 if folder == INSPECT else 12}


def test_two_tasks_have_no_item_in_common():
    with pytest.raises(assay.AssayError, match="no scored key in common"):
        rows(assay.compare(INSPECT / "before/sums.eval", INSPECT / "after/doubles.json"))


def test_epochs_are_replicates_and_metadata_are_keys():
    log = INSPECT / "before/sums.eval"
    cells = {row["stratum"]: row for row in rows(assay.rollup(log, "match", by="source.year"))}
    assert [cell["n"] for cell in cells.values()] == [24, 6, 9, 9]
    assert cells["overall"]["estimator"] == "wilson_clustered"
    spread = rows(assay.replicate_spread(INSPECT / "before", rates="match"))
    assert [(row["task"], row["replicates"]) for row in spread] == [("doubles", 1), ("sums", 3)]


def test_tasks_are_pooled_only_on_purpose():
    run, figures = INSPECT / "before", inspect_figures("before")
    assert all("task=" in stratum for _, stratum in points(run, by="language", sets=["language"]))
    assert all("task=" in stratum for _, stratum in points(run, by=["language", "task"]))
    mean = (figures["match", "task=sums"] + figures["match", "task=doubles"]) / 2
    assert points(run, rates="match", by="task", sets=[[]]) == pytest.approx(
        {("match", "overall"): mean}
    )


def test_models_are_kept_apart(tmp_path):
    for run in ("before", "after"):
        log = header(INSPECT / run / "doubles.json")
        log["eval"]["model"] = run
        (tmp_path / f"{run}.json").write_text(json.dumps(log))
    expected = {
        ("match", f"model={run}"): inspect_figures(run)["match", "task=doubles"]
        for run in ("before", "after")
    }
    assert points(tmp_path, rates="match") == pytest.approx(expected)


@pytest.mark.parametrize(
    ("log", "names"),
    [
        ("reducers", ["match,max", "match", "match,pass_at_2"]),
        ("best_of", ["match"]),
        ("one_error", ["match"]),
        ("not_means", ["includes"]),
    ],
)
def test_other_figures_are_right_or_left_out(log, names):
    path = INSPECT / f"{log}.eval"
    expected = {(name, "overall"): x for name, (_, x) in zip(names, headlines(path), strict=False)}
    assert points(path) == pytest.approx(expected)


def test_what_is_left_out_is_noted(cli):
    assert "items: mood, size." in cli("rollup", INSPECT / "not_means.eval").stderr
    assert "1 of 16 answers have no score" in cli("rollup", INSPECT / "one_error.eval").stderr
    notes = cli("rollup", LM_EVAL / "before").stderr
    assert "items: bleu, exact_match." in notes
    assert "items: perplexity." in notes


def test_the_ways_to_name_sample_files(tmp_path):
    expected = lm_eval_figures("before")
    for source in (next(LM_EVAL.glob("before/*/results*")), LM_EVAL / "before/*/samples_*"):
        assert points(source) == pytest.approx(expected)
    alone = shutil.copy(samples("next_word"), tmp_path)
    assert points(alone) == {("acc", "overall"): expected["acc", "task=next_word"]}


def test_the_confidence_of_a_choice():
    lines = map(json.loads, samples("pick_sum").read_text().splitlines())
    chances = [softmax([float(x) for x, _ in line["filtered_resps"]]).max() for line in lines]
    (cell,) = rows(assay.calibration(LM_EVAL / "before").filter("bin is null"))
    assert (cell["metric"], cell["stratum"]) == ("acc", "task=pick_sum")
    assert cell["mean_confidence"] == pytest.approx(sum(chances) / 12)
    with pytest.raises(assay.AssayError, match="confidence is about 'acc'"):
        assay.calibration(LM_EVAL / "before", "acc_norm")


def test_the_confidence_of_a_score():
    (cell,) = rows(assay.calibration(INSPECT / "before").filter("bin is null"))
    assert (cell["metric"], cell["n"], cell["mean_confidence"]) == ("sure", 24, pytest.approx(0.75))
    with pytest.raises(assay.AssayError, match="no answer in the log states a confidence"):
        assay.calibration(INSPECT / "best_of.eval")


def test_a_card_names_its_task():
    def graded(**metric):
        rules = [{"level": "A", "condition": "greater_equal", "threshold": 0}]
        indicators = [{"id": "x", "metric": metric, "assessment": rules}]
        card = {"score_card_name": "c", "levels": ["A"], "indicators": indicators}
        return rows(assay.grade(INSPECT / "before", card))[0]["point"]

    figures = inspect_figures("before")
    assert graded(name="match", stratum={"task": "sums"}) == pytest.approx(
        figures["match", "task=sums"]
    )
    assert graded(name="judge") == pytest.approx(figures["judge", "task=doubles"])
    with pytest.raises(assay.AssayError, match="would pool 2 values of task"):
        graded(name="match")


def test_each_task_is_searched_alone():
    found = rows(assay.weak_slices([EXAMPLE / "after.eval", INSPECT / "after/doubles.json"]))
    assert [(row["stratum"], row["n"]) for row in found] == [("task=sums, language=ha", 60)]
    overall = dict(headlines(EXAMPLE / "after.eval"))["match"]
    assert (found[0]["point"] + 2 * found[0]["rest"]) / 3 == pytest.approx(overall)


def test_from_two_logs_to_a_gate(cli):
    before, after = EXAMPLE / "before.eval", EXAMPLE / "after.eval"
    assert "[language=ha]: -" in cli("compare", before, after, "--by", "language").stdout
    assert re.match(r"Worst \(lowest\).*\n.*language=ha", cli("worst", after).stdout)
    assert rows(assay.worst_stratum(after, "match", "language"))[0]["language"] == "ha"
    assert cli("weak-slices", after).stdout.startswith("match [language=ha]")
    gate = "--scorecard", EXAMPLE / "card.yml", "--require", "B"
    cli("grade", before, *gate)
    assert "weakest_language" in cli("grade", after, *gate, exit=1).stderr


def test_a_failed_try_counts_only_if_no_other_finished(cli, tmp_path):
    shutil.copy(INSPECT / "unfinished.eval", tmp_path)
    assert "did not finish" in cli("rollup", tmp_path, exit=2).stderr
    shutil.copy(INSPECT / "best_of.eval", tmp_path)
    assert "passed over" in cli("rollup", tmp_path).stderr
    shutil.copy(INSPECT / "reducers.eval", tmp_path)
    assert "two runs of sums" in cli("rollup", tmp_path, exit=2).stderr


@pytest.mark.parametrize(
    "path", [INSPECT / "best_of.eval", INSPECT / "before/doubles.json", samples("pick_sum")]
)
def test_a_log_that_is_cut_short(tmp_path, path):
    (tmp_path / path.name).write_bytes(path.read_bytes()[:-200])
    with pytest.raises(assay.AssayError, match="cannot read the log"):
        assay.rollup(tmp_path / path.name)


def test_results_without_samples(tmp_path):
    shutil.copy(next(LM_EVAL.glob("before/*/results*")), tmp_path)
    with pytest.raises(assay.AssayError, match="--log_samples"):
        assay.rollup(tmp_path)
