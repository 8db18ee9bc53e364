"""Reads the sample files that lm-evaluation-harness writes with --log_samples."""

import glob
import json
import math
import re
from pathlib import Path
from typing import Any

from assay.io.eval_logs.log import Answer, Log, is_number, scalars
from assay.io.sources.text import open_text
from assay.runtime.errors import AssayError

_TIME = r"\d{4}-\d\d-\d\dT[\d.-]*\d"
_SAMPLES = re.compile(rf"(?:samples_)?(?P<task>.+?)(?:_(?P<time>{_TIME}))?\.jsonl(?:\.gz|\.zst)?")
_RESULTS = re.compile(rf".+_(?P<time>{_TIME})\.json")


def is_log(path: Path) -> bool:
    if not _SAMPLES.fullmatch(path.name):
        return False
    with open_text(path) as file:
        if not re.match(r'\s*\{\s*"doc_id"\s*:', opening := file.read(20)):
            return False
        return '"filtered_resps"' in opening + file.readline()


def samples_of(results: Path) -> list[Path]:
    """The sample files of the run whose file of results this is. Empty for any other file."""
    named = _RESULTS.fullmatch(results.name)
    if not named:
        return []
    found = sorted(results.parent.glob(f"samples_*_{named['time']}.jsonl*"))
    if not found and b'"n-shot"' in results.read_bytes():
        raise AssayError(f"{results} has no sample files. Run it again with --log_samples.")
    return found


def read(path: Path) -> Log:
    named = _SAMPLES.fullmatch(path.name)
    assert named is not None
    task, results = named["task"], {}
    if named["time"]:
        for beside in path.parent.glob(f"*_{glob.escape(named['time'])}.json"):
            results = json.loads(beside.read_bytes())
    log = Log(path, task, results.get("model_name") or path.absolute().parent.name)

    answers: dict[str, Answer] = {}
    values: dict[tuple[str, str], list[tuple[Answer, Any]]] = {}
    with open_text(path) as file:
        for line in map(json.loads, filter(str.strip, file)):
            item = str(line["doc_id"])
            answer = answers.setdefault(item, Answer(item, 0, dict(scalars(line["doc"]))))
            answer.confidence = _chance_of_the_choice(line)
            for metric in _metrics(line):
                by = metric, line.get("filter", "none")
                values.setdefault(by, []).append((answer, line[metric]))
    log.answers = list(answers.values())

    reported = results.get("results", {}).get(task, {})
    higher = results.get("higher_is_better", {}).get(task, {})
    declared = results.get("configs", {}).get(task, {}).get("metric_list") or []
    medians = [each["metric"] for each in declared if each.get("aggregation") == "median"]
    has_filters = len({filter_name for _, filter_name in values}) > 1
    for (metric, filter_name), scored in values.items():
        if len({answer.item for answer, _ in scored}) < len(scored):
            raise AssayError(
                f"{path} scores a document twice under one filter. Give the files of one run, as"
                " a version of the harness that names its filters wrote them."
            )
        in_full = f"{metric},{filter_name}"
        name = in_full if has_filters else metric
        # Under `perplexity` the harness logs each item's log-likelihood.
        is_numeric = all(isinstance(value, int | float) for _, value in scored)
        if metric == "perplexity" or metric in medians or not is_numeric:
            log.leave_out(name)
            continue
        for answer, value in scored:
            if is_number(value):
                answer.scores[name] = float(value)
        log.settle(name, {name: reported[in_full]} if in_full in reported else {})
        if isinstance(higher.get(metric), bool):
            log.directions[name] = higher[metric]
    if any(answer.confidence is not None for answer in log.answers):
        log.calibrates = "acc"
    return log


def _metrics(line: dict[str, Any]) -> list[str]:
    """Older versions do not list the metrics, which follow the harness's own fields."""
    own = "doc_id doc target arguments resps filtered_resps filter doc_hash prompt_hash target_hash"
    return list(line["metrics"] if "metrics" in line else (n for n in line if n not in own.split()))


def _chance_of_the_choice(line: dict[str, Any]) -> float | None:
    """The likeliest choice's share of the likelihood of all. That choice is what `acc` scores."""
    choices = line["filtered_resps"]
    if "acc_mutual_info" in line:  # Each choice comes again, without the question.
        choices = choices[: len(choices) // 2]
    if "acc" not in line or len(choices) < 2 or not all(isinstance(c, list) for c in choices):
        return None
    try:
        logs = [float(likelihood) for likelihood, _ in choices]
    except (TypeError, ValueError):
        return None
    return 1 / sum(math.exp(each - max(logs)) for each in logs)
