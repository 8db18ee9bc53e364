"""Stores each evaluation's result in a file of its own, named for all that it depends on."""

import hashlib
import json
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from assay.ablation.scores import Scores
from assay.io.outputs import whole_file

FORMAT = 1


class Cache:
    def __init__(self, folder: Path, context: object) -> None:
        """`context` is what all of a run's evaluations share: the data and the hook."""
        self.folder = folder / f"v{FORMAT}" / _digest(context)

    def get(self, name: str) -> Scores | None:
        """A damaged file counts as none, so that the evaluation runs again and replaces it."""
        try:
            with self._path(name).open("rb") as file:
                values = pq.ParquetFile(file, page_checksum_verification=True).read()
            per_row = values.schema.metadata[b"assay.io.scored_table"] == b"row"
        except (OSError, pa.ArrowException, KeyError, TypeError):
            return None
        return Scores(values.replace_schema_metadata(None), per_row)

    def put(self, name: str, scores: Scores) -> None:
        marked = scores.values.replace_schema_metadata(
            {"assay.io.scored_table": "row" if scores.per_row else "table"}
        )
        with whole_file(self._path(name)) as scratch, scratch.open("wb") as file:
            pq.write_table(marked, file, write_page_checksum=True)

    def _path(self, name: str) -> Path:
        return self.folder / f"{_digest(name)}.parquet"


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, default=str).encode()).hexdigest()[:32]
