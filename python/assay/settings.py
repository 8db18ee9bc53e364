"""Reads the YAML files that hold checks, studies and score cards."""

from pathlib import Path
from typing import Any

import yaml


def read_yaml(path: Path) -> Any:
    return yaml.safe_load(path.read_bytes())
