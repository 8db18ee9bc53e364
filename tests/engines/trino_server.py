"""A throwaway Trino on loopback, with the memory connector as its only catalog."""

import datetime
import os
import subprocess
import sys
import time
from array import array
from contextlib import closing
from decimal import Decimal
from pathlib import Path

import duckdb
from tests.engines.loopback import LOOPBACK, free_port

TYPES = {
    "FLOAT": "real",
    "TIMESTAMP": "timestamp(6)",
    "TIMESTAMP WITH TIME ZONE": "timestamp(6) with time zone",
    "TIME": "time(6)",
    "INTERVAL": "interval day to second",
    "BLOB": "varbinary",
}


class Trino:
    name = "trino"

    def __init__(self, folder, cleanup):
        import trino

        port = free_port()
        log = cleanup.enter_context((folder / "log").open("w"))
        server = subprocess.Popen(_command(folder, port), cwd=folder, stdout=log, stderr=log)
        cleanup.callback(server.wait)
        cleanup.callback(server.kill)
        while "SERVER STARTED" not in (written := (folder / "log").read_text()):
            if server.poll() is not None:
                raise RuntimeError(f"Trino did not start:\n{written[-3000:]}")
            time.sleep(0.5)

        address = {"host": LOOPBACK, "port": port, "user": "assay", "timezone": "UTC"}
        self.profile = {"type": "trino", "method": "none", "database": "memory", **address}
        # As docs/engines.md advises. A model holds every study, and Trino copies each CTE.
        self.profile["session_properties"] = {"query_max_stage_count": 1000}
        self.con = cleanup.enter_context(closing(trino.dbapi.connect(catalog="memory", **address)))
        # The server announces itself as a worker a moment after it starts.
        while not self.query("select 1 from system.runtime.nodes where state = 'active'")[1]:
            time.sleep(0.5)

    def load(self, schema, name, table):
        relation = duckdb.from_arrow(table)
        types = [_type(str(kind)) for kind in relation.types]
        names = ['"{}"'.format(column.replace('"', '""')) for column in relation.columns]
        target = f"{schema}.{name}"
        self.query(f"create schema if not exists {schema}")
        self.query(f"drop table if exists {target}")
        self.query(f"create table {target} ({', '.join(map('{} {}'.format, names, types))})")
        rows = [f"row({', '.join(map(_literal, row, types))})" for row in relation.fetchall()]
        step = max(1, 10_000 // len(names))
        for start in range(0, len(rows), step):
            self.query(f"insert into {target} values {', '.join(rows[start : start + step])}")

    def query(self, sql):
        cursor = self.con.cursor()
        rows = cursor.execute(sql).fetchall()
        columns = cursor.description or []
        # The client reads a real's digits as a double, which is another number.
        single = [column.type_code == "real" for column in columns]
        return [column.name for column in columns], [
            tuple(array("f", [v])[0] if s and v else v for v, s in zip(row, single, strict=True))
            for row in (rows if columns else [])
        ]


def _command(folder, port):
    home = Path(os.environ.get("TRINO", Path(sys.prefix) / "trino"))
    server = home / "opt" / "trino-server"
    if not server.is_dir():
        raise RuntimeError(f"Trino is not in {home}. `make test-engines` installs it.")
    # Loading every connector would take most of a minute.
    (folder / "plugin").mkdir()
    (folder / "plugin" / "memory").symlink_to(server / "plugin" / "memory")
    (folder / "etc" / "catalog").mkdir(parents=True)
    catalog = "connector.name=memory\nmemory.max-data-per-node=512MB\n"
    (folder / "etc" / "catalog" / "memory.properties").write_text(catalog)
    settings = {
        "node.environment": "test",
        "node.bind-ip": LOOPBACK,
        "node.internal-address": LOOPBACK,
        "node.external-address": LOOPBACK,
        "http-server.http.port": port,
        "http-server.log.enabled": "false",
        "discovery.uri": f"http://{LOOPBACK}:{port}",
        "web-ui.enabled": "false",
        "query.max-history": 10,
        "query.min-expire-age": "30s",
        "task.concurrency": 1,
        # Estimating the sizes of tiny tables would take most of the time.
        "enable-stats-calculator": "false",
    }
    config = folder / "etc" / "config.properties"
    config.write_text("".join(f"{k}={v}\n" for k, v in settings.items()))
    options = ["-Xmx3g", "-Xss8m", "-XX:+UseG1GC", "-Duser.timezone=UTC", "-Dfile.encoding=UTF-8"]
    options += ["-Djdk.attach.allowAttachSelf=true", f"-Dconfig={config}"]
    return [
        home / "bin" / "java",
        *options,
        "-cp",
        f"{server}/lib/*",
        "io.trino.server.TrinoServer",
    ]


def _type(name):
    return f"array({_type(name[:-2])})" if name.endswith("[]") else TYPES.get(name, name.lower())


def _literal(value, kind):
    if value is None:
        return f"cast(null as {kind})"
    if isinstance(value, list):
        items = ", ".join(_literal(item, kind[len("array(") : -1]) for item in value)
        return f"cast(array[{items}] as {kind})"
    if isinstance(value, bytes):
        return f"x'{value.hex()}'"
    if isinstance(value, datetime.timedelta):
        return f"interval '0.001' second * {round(value.total_seconds() * 1000)}"
    if isinstance(value, float):
        value = repr(value).replace("inf", "Infinity").replace("nan", "NaN")
    elif isinstance(value, Decimal):
        value = f"{value:f}"
    quoted = "'" + str(value).replace("'", "''") + "'"
    return quoted if kind == "varchar" else f"cast({quoted} as {kind})"
