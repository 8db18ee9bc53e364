"""Reads a log of Inspect, as a .eval archive or as JSON."""

import json
import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from assay.io.eval_logs.log import Answer, Log, is_number, scalars
from assay.runtime.errors import AssayError

_GRADES = {"C": 1.0, "P": 0.5, "I": 0.0, "N": 0.0}
_WORDS = {"yes": 1.0, "true": 1.0, "no": 0.0, "false": 0.0}
_SPREAD = re.compile(r"(.*_)?(stderr|std|var|ci|lower|upper)\d*")
_OPENING = re.compile(rb'\s*\{\s*"version"\s*:\s*\d+\s*,\s*"status"\s*:\s*"\w+"\s*,\s*"eval"\s*:')


def is_log(path: Path) -> bool:
    if path.suffix.lower() != ".json":
        return path.suffix.lower() == ".eval"
    with path.open("rb") as file:
        return bool(_OPENING.match(file.read(200)))


def read(path: Path) -> Log:
    if path.suffix.lower() == ".json":
        whole = json.loads(path.read_bytes())
        return _log(path, whole, whole.get("samples") or [], whole.get("reductions") or [])

    if sys.version_info >= (3, 14):
        import zipfile

        from compression.zstd import ZstdError
    else:
        from backports.zstd import ZstdError, zipfile

    try:
        with zipfile.ZipFile(path) as archive:
            # A sample that was tried again is there twice, and its name gives the later one.
            names = dict.fromkeys(archive.namelist())

            def member(name: str) -> Any:
                return json.loads(archive.read(name))

            return _log(
                path,
                member("header.json" if "header.json" in names else "_journal/start.json"),
                (member(name) for name in names if re.fullmatch(r"samples/.*\.json", name)),
                member("reductions.json") if "reductions.json" in names else [],
            )
    except (zipfile.BadZipFile, ZstdError) as error:
        raise ValueError(error) from None


def _log(path: Path, header: Any, samples: Iterable[Any], reductions: list[Any]) -> Log:
    log = Log(path, header["eval"]["task"], header["eval"]["model"])
    if header.get("status") != "success":
        log.is_finished = False
        return log

    found: list[tuple[Answer, str, str, Any]] = []
    for sample in samples:
        metadata = dict(scalars(sample.get("metadata")))
        answer = Answer(str(sample["id"]), sample["epoch"], metadata)
        log.answers.append(answer)
        log.unscored += not sample.get("scores")
        stated = metadata.get("confidence")
        for scorer, score in (sample.get("scores") or {}).items():
            for part, value in _parts(scorer, score["value"]):
                found.append((answer, scorer, part, value))
                stated = value if part == "confidence" else stated
            if (own := (score.get("metadata") or {}).get("confidence")) is not None:
                stated, log.calibrates = own, scorer
        answer.confidence = _number(stated)
    if not log.answers:
        raise AssayError(f"{path} holds no samples. Run it again without --no-log-samples.")

    _add_scores(log, header, found, reductions)
    return log


def _add_scores(
    log: Log, header: Any, found: list[tuple[Answer, str, str, Any]], reductions: list[Any]
) -> None:
    """A mean over epochs keeps the epochs. Any other reducer gives each item one value."""
    reducers = header["eval"]["config"].get("epochs_reducer") or ["mean"]
    pairs = dict.fromkeys((scorer, part) for _, scorer, part, _ in found)
    uses = Counter(part for _, part in pairs)

    def name(scorer: str, part: str, reducer: str | None) -> str:
        own = part if uses[part] == 1 or part == scorer else f"{scorer}.{part}"
        return own if len(reducers) == 1 or reducer in (None, "mean") else f"{own},{reducer}"

    values = [(a, name(s, p, None), v) for a, s, p, v in found] if "mean" in reducers else []
    first = {answer.item: answer for answer in sorted(log.answers, key=lambda a: -a.epoch)}
    for reduction in reductions:
        scorer, reducer = reduction["scorer"], reduction.get("reducer")
        if reducer not in (None, "mean"):
            values += [
                (first[str(item["sample_id"])], name(scorer, part, reducer), value)
                for item in reduction["samples"]
                for part, value in _parts(scorer, item["value"])
            ]
    not_numbers = set()
    for answer, metric, value in values:
        if (number := _number(value)) is not None:
            answer.scores[metric] = number
        elif value is not None and not isinstance(value, float):
            not_numbers.add(metric)
    for metric in sorted(not_numbers):
        log.leave_out(metric)

    figures: dict[str, dict[str, Any]] = {}
    for result in (header.get("results") or {}).get("scores") or []:
        metric = name(result["scorer"], result["name"], result.get("reducer"))
        figures.setdefault(metric, {}).update(
            (n, each["value"]) for n, each in result["metrics"].items() if not _SPREAD.fullmatch(n)
        )
    scored = {metric for _, metric, _ in values}
    for metric, reported in figures.items():
        if metric in scored:
            log.left_out += [f"{figure} of {metric}" for figure in log.settle(metric, reported)]
        else:
            log.left_out.append(metric)


def _parts(scorer: str, value: Any) -> Iterator[tuple[str, Any]]:
    """A scorer gives one value, or a mapping of several."""
    yield from value.items() if isinstance(value, dict) else [(scorer, value)]


def _number(value: Any) -> float | None:
    """A value as Inspect counts it. None for one that is unscored, or is no number."""
    if isinstance(value, str):
        known = _GRADES.get(value, _WORDS.get(value.lower()))
        try:
            value = float(value) if known is None else known
        except ValueError:
            return None
    return float(value) if is_number(value) else None
