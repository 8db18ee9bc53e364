"""Makes a new dbt project from docs/dbt.md alone."""

import re
import shlex

from tests.engines.project import ROOT, Project

PAGE = (ROOT / "docs" / "dbt.md").read_text(encoding="utf-8")


def follow_the_page(engine, folder):
    """Write the page's files, run its commands, and check the output that it shows."""
    (folder / "assay").symlink_to(ROOT)
    for name, text in re.findall(r'^```\w+ title="(.+?)"\n(.*?)^```', PAGE, re.M | re.S):
        path = folder / "shop" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    project = Project(folder / "shop", engine)
    [(commands, shown)] = re.findall(r"```console\n(.*?)```\n\n```text\n(.*?)```", PAGE, re.S)
    for command in commands.splitlines():
        result = project.dbt(*shlex.split(command)[1:])
    header, _, *rows = (re.findall(r"[^|\s]+", line) for line in shown.splitlines())
    [preview] = result
    assert list(preview.agate_table.column_names) == header
    assert [list(map(str, row)) for row in preview.agate_table.rows] == rows
    return project
