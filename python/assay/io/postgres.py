"""Reads and writes PostgreSQL tables as Arrow, through ADBC. No error shows a password."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any
from urllib.parse import quote, unquote

from assay.runtime.errors import AssayError
from assay.runtime.macros import render

if TYPE_CHECKING:
    import pyarrow as pa

_ADDRESS = re.compile(r"postgres(?:ql)?(?:\+\w+)?://", re.IGNORECASE)
_SECRET_SETTING = re.compile(r"(?<=[?&])((?:ssl)?password)=([^&]*)&?")
# A password may hold @, / or ? as they are. In host:5432/db?user=a@b there is none.
_SECRET_LOGIN = re.compile(r"([^:/]*):(?!\d+/[^?@]*\?\w+=)(.*)@", re.DOTALL)
_SECRETS: dict[str, dict[str, str]] = {}
"""What `set_aside_password` took out of each address."""
_COLUMNS = """select array_agg(attname || ' ' || format_type(atttypid, atttypmod) order by attnum)
    from pg_attribute where attrelid = to_regclass($1) and attnum > 0 and not attisdropped"""


def is_address(source: object) -> bool:
    return isinstance(source, str) and _ADDRESS.match(source) is not None


def without_password(address: str) -> str:
    """An address that may be shown or stored."""
    return _divided(address)[0]


def set_aside_password(argument: str) -> str:
    """A command's argument without the password of any address in it, which connecting recalls."""
    found = _ADDRESS.search(argument)
    if not found:
        return argument
    public, secrets = _divided(argument[found.start() :])
    _SECRETS[public] = secrets
    return argument[: found.start()] + public


def read_table(address: str, table: str) -> "pa.Table":
    """A table or a view, named as `orders` or `marts.orders`."""
    with _transaction(address) as cursor:
        name = _existing(cursor, table)
        if name is None:
            raise AssayError(f"{without_password(address)} has no table {table!r}.")
        return _read(cursor, f"select * from {name}")


def read_query(address: str, sql: str) -> "pa.Table":
    """A query's rows, in a transaction that cannot write."""
    with _transaction(address) as cursor:
        return _read(cursor, sql)


def replace_table(address: str, table: str, rows: "pa.Table") -> None:
    """Give a table these rows and no others, or else leave it as it was.

    A table whose columns stay the same keeps its grants, and the views that read it.
    """
    with _transaction(address) as cursor:
        cursor.adbc_ingest("assay_new_rows", rows, temporary=True)
        new, name = "pg_temp.assay_new_rows", _existing(cursor, table)
        if name and _value(cursor, _COLUMNS, name) == _value(cursor, _COLUMNS, new):
            cursor.execute(f"lock table {name} in exclusive mode")
            cursor.execute(f"delete from {name}")
            cursor.execute(f"insert into {name} select * from {new}")
            return
        if name:
            cursor.execute(f"drop table {name}")
        parts = _value(cursor, "select parse_ident($1)", name or table)
        cursor.execute(f"create table {'.'.join(map(_quoted, parts))} as select * from {new}")


def _read(cursor: Any, sql: str) -> "pa.Table":
    """ADBC gives some types as their bytes, or as cents. PostgreSQL is asked for those as text."""
    import pyarrow as pa

    cursor.execute("set transaction read only")
    items, numerics = [], []
    for index, field in enumerate(cursor.adbc_execute_schema(sql)):
        name = _quoted(field.name)
        kind = (field.metadata or {}).get(b"POSTGRESQL:type")
        if kind in (b"numeric", b"money"):
            numerics.append(index)
            items.append(f"cast(cast({name} as numeric) as text) as {name}")
        elif kind == b"bpchar" or "arrow.opaque" in str(field.type):
            text = "text[]" if pa.types.is_list(field.type) else "text"
            items.append(f"cast({name} as {text}) as {name}")
        else:
            items.append(name)
    cursor.execute(f"select {', '.join(items)} from ({sql}\n) as assay_rows")
    rows = cursor.fetch_arrow_table()
    for index in numerics:
        rows = rows.set_column(index, rows.column_names[index], _numbers(rows[index]))
    return rows


def _numbers(text: "pa.ChunkedArray") -> "pa.ChunkedArray":
    """Exact decimals, or doubles where a value is NaN or infinite or has over 38 digits."""
    import pyarrow as pa
    import pyarrow.compute as pc

    def longest(without: str) -> int:
        return pc.max(pc.utf8_length(pc.replace_substring_regex(text, without, ""))).as_py() or 0

    whole, places = longest(r"^-|\..*"), longest(r"^[^.]*\.?")
    # Arrow would let a longer number wrap round.
    if whole + places <= 38:
        with suppress(pa.ArrowInvalid):
            return text.cast(pa.decimal128(38, places))
    return text.cast(pa.float64())


def _existing(cursor: Any, table: str) -> str | None:
    """A table's name as SQL. It may be given as SQL would, or in its own letter case."""
    quoted = table if '"' in table else ".".join(map(_quoted, table.split(".")))
    for spelling in (quoted, quoted if '"' in table else quoted.lower()):
        if name := _value(cursor, "select cast(to_regclass($1) as text)", spelling):
            return str(name)
    return None


def _value(cursor: Any, sql: str, parameter: str) -> Any:
    cursor.execute(sql, [parameter])
    return cursor.fetchall()[0][0]


def _quoted(name: str) -> str:
    return render("_identifier", name, dialect="postgres")


@contextmanager
def _transaction(address: str) -> Iterator[Any]:
    try:
        from adbc_driver_postgresql import dbapi  # type: ignore[import-untyped]
    except ImportError:
        raise AssayError("PostgreSQL needs an extra: pip install 'dbt-assay[postgres]'.") from None
    public, secrets = _divided(address)
    secrets = secrets or _SECRETS.get(public, {})
    settings = "&".join(f"{name}={quote(value, safe='')}" for name, value in secrets.items())
    whole = public + ("&" if "?" in public else "?") + settings if settings else public
    try:
        with dbapi.connect(whole) as connection, connection.cursor() as cursor:
            yield cursor
            connection.commit()
        return
    except dbapi.Error as error:
        # libpq repeats an address that it cannot parse.
        reason = _SECRET_SETTING.sub("", str(error))
    reason = re.sub(
        r"^[A-Z_]+: (\[libpq\] )?|\s*(LINE \d+:|Query was:).*", "", reason, flags=re.DOTALL
    )
    # Raised out here, so that the driver's own error is not kept as its context.
    raise AssayError(f"{public}: {' '.join(reason.split()).rstrip('.')}.")


def _divided(address: str) -> tuple[str, dict[str, str]]:
    """An address without its passwords, and those."""
    scheme = _ADDRESS.match(address)
    if not scheme:
        raise AssayError("an address must be like postgresql://user@host:5432/database.")
    rest = address[scheme.end() :]
    secrets = {name: unquote(value) for name, value in _SECRET_SETTING.findall(rest)}
    rest = _SECRET_SETTING.sub("", rest).rstrip("?&")
    if login := _SECRET_LOGIN.match(rest):
        secrets["password"] = unquote(login[2])
        rest = f"{login[1].replace('@', '%40')}@{rest[login.end() :]}"
    return f"postgresql://{rest}", secrets
