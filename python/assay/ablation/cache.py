"""Stores each evaluation's result in a file of its own, named for all that it depends on."""

import contextlib
import hashlib
import json
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from assay.ablation.read_files import Files, unchanged
from assay.ablation.scores import Scores
from assay.io.outputs import whole_file

FORMAT = 1


class Cache:
    def __init__(self, folder: Path, context: object) -> None:
        """`context` is what all of a run's evaluations share: the data and the hook."""
        self.folder = folder / f"v{FORMAT}" / _digest(context)

    def get(self, name: str) -> Scores | None:
        """None also if the stored file is damaged, or a file that the hook read has changed."""
        try:
            with self._path(name).open("rb") as file:
                values = pq.ParquetFile(file, page_checksum_verification=True).read()
            about, values = values.schema.metadata, values.replace_schema_metadata(None)
            if not unchanged(json.loads(about.get(b"assay.files", "{}"))):
                return None
            if about[b"assay.scores"] == b"row":
                return Scores(values, json.loads(about.get(b"assay.numbers", "{}")))
            return Scores(None, values.to_pylist()[0])
        except (OSError, pa.ArrowException, KeyError, AttributeError, ValueError):
            return None

    def put(self, name: str, scores: Scores, files: Files) -> None:
        about = {"assay.scores": "table", "assay.files": json.dumps(files)}
        values = pa.Table.from_pylist([scores.numbers])
        if scores.rows is not None:
            about |= {"assay.scores": "row", "assay.numbers": json.dumps(scores.numbers)}
            values = scores.rows
        with whole_file(self._path(name)) as scratch, scratch.open("wb") as file:
            pq.write_table(values.replace_schema_metadata(about), file, write_page_checksum=True)

    def discard(self, name: str) -> None:
        self._path(name).unlink(missing_ok=True)

    def clear(self) -> None:
        for path in self.folder.glob("*.parquet"):
            with contextlib.suppress(FileNotFoundError):
                path.unlink()

    def _path(self, name: str) -> Path:
        return self.folder / f"{_digest(name)}.parquet"


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, default=str).encode()).hexdigest()[:32]
