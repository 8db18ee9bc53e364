"""A throwaway DuckDB, PostgreSQL, Spark and Trino, each with a dbt profile, `load` and `query`."""

import os
import shutil
import subprocess
import sys
import tempfile
from array import array
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import duckdb
import pyarrow.parquet as pq
from tests.engines.loopback import LOOPBACK, free_port
from tests.engines.trino_server import Trino


class DuckDB:
    name = "duckdb"

    def __init__(self, folder, cleanup):
        path = str(folder / "warehouse.duckdb")
        self.profile = {"type": "duckdb", "path": path}
        self.con = cleanup.enter_context(duckdb.connect(path))

    def load(self, schema, name, table):
        self.con.execute(f"create schema if not exists {schema}")
        self.con.execute(f"drop table if exists {schema}.{name}")
        self.con.from_arrow(table).create(f"{schema}.{name}")

    def query(self, sql):
        """The names of a query's columns, and its rows."""
        cursor = self.con.execute(sql)
        return [column[0] for column in cursor.description], cursor.fetchall()


class Postgres:
    name = "postgres"

    def __init__(self, folder, cleanup):
        import psycopg2

        port = free_port()
        # PostgreSQL refuses to run as root.
        user = "nobody" if os.geteuid() == 0 else None
        if user:
            shutil.chown(folder, user)

        def run(program, *arguments):
            command = [_postgres_program(program), "-D", folder / "data", *arguments]
            subprocess.run(command, check=True, cwd=folder, user=user, stdout=subprocess.DEVNULL)

        # An English collation, as most databases have, shows up any sort that depends on it.
        locale = ["--locale=C", "--locale-provider=icu", "--icu-locale=en"]
        run("initdb", "-A", "trust", "-E", "UTF8", "-U", "assay", "--no-sync", *locale)
        options = f"-h {LOOPBACK} -p {port} -k '' -c fsync=off -c timezone=UTC"
        run("pg_ctl", "start", "-l", folder / "log", "-o", options)
        cleanup.callback(run, "pg_ctl", "stop", "-m", "immediate")

        address = {"host": LOOPBACK, "port": port, "user": "assay", "dbname": "postgres"}
        self.profile = {"type": "postgres", "password": "", **address}
        self.con = cleanup.enter_context(closing(psycopg2.connect(**address)))
        self.con.autocommit = True
        # psycopg2 reads a float4's digits as a double, which is another number.
        single = psycopg2.extensions.new_type(
            (700,), "FLOAT4", lambda text, _: text and array("f", [float(text)])[0]
        )
        psycopg2.extensions.register_type(single, self.con)

    def load(self, schema, name, table):
        from psycopg2.extras import execute_values

        relation = duckdb.from_arrow(table)
        spelling = {"DOUBLE": "float8", "FLOAT": "float4", "TINYINT": "int2", "VARCHAR": "text"}
        columns = ", ".join(
            '"{}" {}'.format(column.replace('"', '""'), spelling.get(str(kind), kind))
            for column, kind in zip(relation.columns, relation.types, strict=True)
        )
        target = f"{schema}.{name}"
        # As a bare literal, -0.0 would lose its sign.
        rows = [
            [repr(v) if isinstance(v, float) else v for v in row] for row in relation.fetchall()
        ]
        with self.con.cursor() as cursor:
            cursor.execute(f"create schema if not exists {schema}")
            cursor.execute(f"drop table if exists {target} cascade")
            cursor.execute(f"create table {target} ({columns})")
            execute_values(cursor, f"insert into {target} values %s", rows)
            cursor.execute(f"analyze {target}")

    def query(self, sql):
        with self.con.cursor() as cursor:
            cursor.execute(sql)
            if cursor.description is None:
                return [], []
            return [column.name for column in cursor.description], cursor.fetchall()


def _postgres_program(name):
    """Debian keeps the server's programs off the PATH."""
    found = shutil.which(name) or max(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"), default="")
    if not found:
        raise RuntimeError(f"{name} was not found. Install PostgreSQL 15 or later.")
    return found


SPARK_ENVIRONMENT = {"SPARK_LOCAL_IP": LOOPBACK, "PYSPARK_PYTHON": sys.executable}
SPARK_SETTINGS = {
    "spark.master": "local[2]",
    "spark.driver.host": LOOPBACK,
    "spark.driver.bindAddress": LOOPBACK,
    "spark.driver.memory": "4g",
    # As docs/engines.md advises. Planning a grouped draw recurses once for each of its steps.
    "spark.driver.extraJavaOptions": "-Xss8m",
    "spark.ui.enabled": "false",
    "spark.ui.showConsoleProgress": "false",
    "spark.sql.shuffle.partitions": "2",
    "spark.sql.session.timeZone": "UTC",
    "spark.sql.sources.default": "parquet",
}


class Spark:
    """dbt's session method finds this session, since dbt runs in the same process."""

    name = "spark"
    is_ansi = True

    def __init__(self, folder, cleanup):
        from pyspark.sql import SparkSession

        os.environ.update(SPARK_ENVIRONMENT)
        settings = SPARK_SETTINGS | {
            "spark.sql.warehouse.dir": str(folder / "warehouse"),
            "spark.sql.ansi.enabled": str(self.is_ansi).lower(),
            "spark.local.dir": str(folder / "scratch"),
        }
        self.profile = {"type": "spark", "method": "session", "host": "localhost"}
        self.session = SparkSession.builder.config(map=settings).getOrCreate()
        self.session.sparkContext.setLogLevel("OFF")
        self._folder = folder
        cleanup.callback(self.session.stop)

    def load(self, schema, name, table):
        path = Path(tempfile.mkdtemp(dir=self._folder))
        pq.write_table(table, path / "rows.parquet")
        self.session.sql(f"create schema if not exists {schema}")
        self.session.sql(f"drop table if exists {schema}.{name}")
        self.session.sql(f"create table {schema}.{name} using parquet location '{path}'")

    def query(self, sql):
        table = self.session.sql(sql).toArrow()
        return table.column_names, list(zip(*(c.to_pylist() for c in table.columns), strict=True))


class SparkWithoutAnsi(Spark):
    """As Spark was by default before version 4: a bad cast is NULL, and an overflow wraps round."""

    is_ansi = False


VARIANTS = {"spark_without_ansi": SparkWithoutAnsi}
ENGINES = {engine.name: engine for engine in (DuckDB, Postgres, Spark, Trino)} | VARIANTS
CHOSEN = os.environ.get("ENGINES", ",".join(ENGINES)).split(",")


@contextmanager
def started(name):
    """An engine, which is stopped and deleted afterwards."""
    with tempfile.TemporaryDirectory(prefix=f"assay-{name}-") as folder, ExitStack() as cleanup:
        engine = ENGINES[name](Path(folder), cleanup)
        engine.label = name
        yield engine
