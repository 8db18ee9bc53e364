"""Times work in a process of its own, so that no contender inherits another's heap or caches."""

import math
import re
import statistics
import subprocess
import sys
import time
import traceback
from dataclasses import dataclass
from pathlib import Path

import loky

ASSAY = Path(sys.executable).with_name("assay")

# A child's peak memory starts from its parent's, so commands are started by a small process.
_LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
code = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024)
sys.exit(code)
"""


class Failed(Exception):
    """A contender crashed, or two gave different answers."""


@dataclass(frozen=True)
class Measured:
    seconds: float
    memory: int = 0
    answer: object = None

    @property
    def time(self):
        return f"{self.seconds:.3g} s" if self.seconds >= 1 else f"{self.seconds * 1000:.0f} ms"

    @property
    def megabytes(self):
        return f"{self.memory / 1e6:,.0f} MB"


def apart(function):
    """What a function returns in a new process. A fork would slow Polars's allocator."""
    with loky.ProcessPoolExecutor(1) as process:
        try:
            return process.submit(function).result()
        except Exception:
            raise Failed(traceback.format_exc()) from None


def call(*arguments, **options):
    return apart(lambda: call_here(*arguments, **options))


def call_here(work, answer, given=lambda: None, budget=2.0):
    """Times `work(given())`. Memory is the first run's peak, above what the process held."""
    argument = given()

    def once(first):
        Path("/proc/self/clear_refs").write_text("5")
        held, start = _memory("VmRSS"), time.perf_counter()
        result = work(argument)
        seconds = time.perf_counter() - start
        return Measured(seconds, _memory("VmHWM") - held, answer(result) if first else None)

    return _repeated(once, budget)


def command(arguments, answer=lambda: None, budget=2.0):
    """Times a whole process, and takes its peak memory."""

    def once(first):
        launch = [sys.executable, "-S", "-c", _LAUNCHER, *map(str, arguments)]
        done = subprocess.run(launch, capture_output=True, text=True)
        if done.returncode:
            raise Failed(f"{arguments} exited with {done.returncode}: {done.stderr}")
        seconds, memory = done.stdout.split()
        return Measured(float(seconds), int(memory), answer() if first else None)

    return _repeated(once, budget)


def agree(ours, theirs, slack=1e-9, work="the case"):
    """Stops the case unless two answers, each a list of numbers, are the same."""
    if not ours or len(ours) != len(theirs):
        raise Failed(f"the answers to {work} have {len(ours)} and {len(theirs)} numbers")
    for a, b in zip(ours, theirs, strict=True):
        if not math.isclose(a, b, rel_tol=slack):
            raise Failed(f"the answers to {work} differ: {a} and {b}")


def against(ratio, at_least=None, at_most=None):
    """A ratio's cell, and that of its target."""
    if at_least is None and at_most is None:
        return {"Ratio": f"{ratio:.1f}x", "Target": ""}
    met = ratio >= at_least if at_most is None else ratio <= at_most
    target = f"≥ {at_least}x" if at_most is None else f"≤ {at_most}x"
    return {"Ratio": f"{ratio:.2f}x", "Target": f"{target}, {'met' if met else '**missed**'}"}


def beside(work, ours, peer, theirs, target=None, slack=1e-9):
    """A table's row for assay and a peer, whose answers must agree."""
    agree(ours.answer, theirs.answer, slack)
    return {
        "Work": work,
        "Peer": peer,
        "assay's time": ours.time,
        "Peer's time": theirs.time,
        **against(theirs.seconds / ours.seconds, at_least=target),
        "assay's memory": ours.megabytes,
        "Peer's memory": theirs.megabytes,
    }


def _repeated(once, budget):
    """The median of up to five runs after a warm-up, in `budget` seconds. Slow work runs once."""
    first = once(first=True)
    runs = min(5, round(budget / first.seconds))
    times = [once(first=False).seconds for _ in range(runs)] or [first.seconds]
    return Measured(statistics.median(times), first.memory, first.answer)


def _memory(field):
    return int(re.search(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[1]) * 1024
