"""The `assay` command."""

import gc
import io
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any, NoReturn

import click

from assay.cli.command_list import MODULES
from assay.cli.terminal import say, say_lines
from assay.io.postgres import set_aside_password
from assay.runtime.errors import AssayError, HookError

_BAD_INPUT = 2
_FAULT = 3
# A shell reports a signal as 128 plus its number.
_SIGNALLED = 128
_SIGPIPE = 13

# What has been imported lives until the end. Searching it for garbage slows every short run.
gc.freeze()


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in MODULES:
            return None
        module = import_module(f"assay.cli.{MODULES[cmd_name]}")
        command: click.Command = getattr(module, cmd_name.replace("-", "_"))
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """No command sees a password, so none can print it or write it into a report."""
        return super().parse_args(ctx, list(map(set_aside_password, args)))

    def invoke(self, ctx: click.Context) -> Any:
        """Whatever goes wrong is one message, and never the exit code of a failed gate."""
        try:
            with _unwinding_on_sigterm():
                try:
                    return super().invoke(ctx)
                finally:
                    click.echo(nl=False)  # Flushes, so that a failure to print is caught here.
        except (click.ClickException, click.exceptions.Exit):
            raise
        except KeyboardInterrupt:
            say("Interrupted.", err=True)
            ctx.exit(_SIGNALLED + signal.SIGINT)
        except BrokenPipeError:
            _discard_output()
            ctx.exit(_SIGNALLED + _SIGPIPE)
        except AssayError as error:
            if isinstance(error, HookError) and error.__cause__:
                import traceback

                say_lines("".join(traceback.format_exception(error.__cause__)), err=True)
            _stop(ctx, str(error), _BAD_INPUT)
        except OSError as error:
            _discard_output()
            place = f"{error.filename}: " if error.filename else ""
            _stop(ctx, f"{place}{error.strerror or error}.", _BAD_INPUT)
        except Exception as error:
            if os.environ.get("ASSAY_TRACEBACK"):
                raise
            _stop(ctx, f"assay failed with {error!r}. ASSAY_TRACEBACK=1 shows where.", _FAULT)


def _stop(ctx: click.Context, message: str, code: int) -> NoReturn:
    say_lines(f"Error: {message}", err=True)
    ctx.exit(code)


def _discard_output() -> None:
    """Python would try again to flush it on the way out, and complain."""
    if sys.stdout is sys.__stdout__:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


@contextmanager
def _unwinding_on_sigterm() -> Iterator[None]:
    """Let a kill remove scratch files as Ctrl-C does."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    killed = threading.Event()

    def interrupt(number: int, frame: object) -> NoReturn:
        killed.set()
        raise KeyboardInterrupt

    before = signal.signal(signal.SIGTERM, interrupt)
    try:
        yield
    except KeyboardInterrupt:
        if killed.is_set():
            sys.exit(_SIGNALLED + signal.SIGTERM)
        raise
    finally:
        signal.signal(signal.SIGTERM, before)


@click.group(
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog="Exit codes: 0 done, 1 a gate failed, 2 bad input. `assay COMMAND --help` says more.",
)
@click.version_option(package_name="dbt-assay")
def main() -> None:
    """Find out which data checks matter to your model, and for whom.

    Data is a Parquet, CSV, TSV or JSON Lines file, a folder or a quoted glob of them, a workbook,
    or with --table a DuckDB file or a postgresql:// address.
    """
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
