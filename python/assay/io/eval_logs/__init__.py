"""Reads the logs of Inspect and of lm-evaluation-harness as item records."""

import os
from collections.abc import Iterable
from pathlib import Path

from assay.io.eval_logs import inspect_ai, lm_eval
from assay.io.eval_logs.log import Log
from assay.io.notes import note
from assay.io.records import Records
from assay.io.sources import Source
from assay.io.sources.paths import find_files
from assay.runtime.errors import AssayError
from assay.runtime.session import Session


def open_logs(session: Session, source: Source) -> Records | None:
    """The records in a log, or in a folder, a glob or a list of logs. None for any other data."""
    named = source if isinstance(source, list | tuple) else [source]
    if not all(isinstance(name, str | os.PathLike) for name in named):
        return None
    paths = list(dict.fromkeys(path for name in named for path in _log_files(name)))
    if not paths:
        return None
    from assay.io.eval_logs.table import as_records

    session.inputs += paths
    logs = _one_of_each(map(_read, paths))
    for log in logs:
        if log.left_out:
            note(f"left out of {log.task}, as not a mean of items: {', '.join(log.left_out)}.")
        if log.unscored:
            note(f"in {log.task}, {log.unscored:,} of {len(log.answers):,} answers have no score.")
    return as_records(session, logs)


def _log_files(name: str | os.PathLike[str]) -> list[Path]:
    try:
        folder = Path(name).expanduser()
        if os.fspath(name) and folder.is_dir():
            files = [p for p in sorted(folder.rglob("[!.]*")) if p.is_file()]
        else:
            files = find_files(name).paths
        logs = [path for path in files if inspect_ai.is_log(path) or lm_eval.is_log(path)]
    except (AssayError, OSError, ValueError, RuntimeError):
        return []  # Whatever opens it as a plain table will say what is wrong.
    return logs or [samples for path in files for samples in lm_eval.samples_of(path)]


def _read(path: Path) -> Log:
    try:
        return inspect_ai.read(path) if inspect_ai.is_log(path) else lm_eval.read(path)
    except AssayError:
        raise
    except (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        reason = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise AssayError(
            f"cannot read the log {path}: {reason}. Give the whole file, as the tool wrote it."
        ) from None


def _one_of_each(logs: Iterable[Log]) -> list[Log]:
    """The finished log of each task and model. A failed try beside it is passed over."""
    chosen: dict[tuple[str, str], Log] = {}
    for log in sorted(logs, key=lambda log: not log.is_finished):
        first = chosen.setdefault((log.model, log.task), log)
        if not first.is_finished:
            raise AssayError(
                f"the run in {log.path} did not finish. Finish it with `inspect eval-retry`."
            )
        if first is not log and log.is_finished:
            raise AssayError(
                f"{first.path} and {log.path} are two runs of {log.task} by one model. Name the"
                " logs of one run, by a file or a glob, or set the two side by side with compare."
            )
        if first is not log:
            note(f"passed over {log.path}, which did not finish.")
    return list(chosen.values())
