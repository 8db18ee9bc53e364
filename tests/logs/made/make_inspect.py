"""Makes the logs in inspect/ with a dummy model. Run it in this folder, with inspect-ai."""

import random
import shutil
import tempfile
from contextlib import chdir
from pathlib import Path

import inspect_ai
from inspect_ai import Epochs, Task
from inspect_ai.dataset import Sample
from inspect_ai.log import write_eval_log
from inspect_ai.model import ModelOutput
from inspect_ai.scorer import SampleScore, Score, accuracy, includes, match, mean, metric, scorer
from inspect_ai.solver import solver

HERE = Path(__file__).resolve().parent


@solver
def dummy(skill, fails_on=None):
    async def solve(state, generate):
        if (state.sample_id, state.epoch) == fails_on:
            raise RuntimeError("no answer")
        draw = random.Random(f"{skill} {state.sample_id} {state.epoch}")
        answer = state.target.text if draw.random() < skill else "no idea"
        state.output = ModelOutput.from_content("dummy", answer)
        return state

    return solve


@scorer(metrics={"brief": [accuracy()], "letters": [mean()]})
def style():
    async def score(state, target):
        letters = len(state.output.completion)
        return Score(value={"brief": letters < 2, "letters": letters})

    return score


@scorer(metrics=[accuracy()])
def judge():
    async def score(state, target):
        return Score(value="CPIN"[state.sample_id % 4])

    return score


@scorer(metrics=[accuracy()])
def sure():
    async def score(state, target):
        is_right = state.output.completion == target.text
        return Score(value=is_right, metadata={"confidence": 0.55 + state.sample_id % 5 / 10})

    return score


@metric
def longest():
    def compute(scores: list[SampleScore]) -> float:
        return max(each.score.as_float() for each in scores)

    return compute


@scorer(metrics=[longest()])
def size():
    async def score(state, target):
        return Score(value=len(state.output.completion))

    return score


@scorer(metrics=[accuracy()])
def mood():
    async def score(state, target):
        return Score(value=["calm", "cross"][state.sample_id % 2])

    return score


def task(name, skill, scorers, fails_on=None, **options):
    samples = [
        Sample(
            f"{n} + {n}",
            target=str(2 * n),
            id=n,
            metadata={"language": ["en", "ha"][n % 2], "source": {"year": 2020 + n % 3}},
        )
        for n in range(1, 9)
    ]
    return Task(samples, solver=dummy(skill, fails_on), scorer=scorers, name=name, **options)


def run(path, evaluated):
    path = HERE / "inspect" / path
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        (log,) = inspect_ai.eval(
            evaluated, model="mockllm/model", log_format=path.suffix[1:], display="none"
        )
        log.samples = list(log.samples)
        # A traceback names the folders of the machine.
        events = [event for sample in log.samples for event in sample.events]
        for failed in [log, *log.samples, *events]:
            if hasattr(error := getattr(failed, "error", None), "traceback"):
                error.traceback = error.traceback_ansi = ""
        if log.status == "success" and not any(sample.error for sample in log.samples):
            shutil.copy(log.location, path)
        else:
            write_eval_log(log, str(path))


for folder, skill in [("before", 0.5), ("after", 0.8)]:
    run(f"{folder}/sums.eval", task("sums", skill, [match(), style(), sure()], epochs=3))
    run(f"{folder}/doubles.json", task("doubles", skill - 0.3, [match(), judge()]))
run("reducers.eval", task("sums", 0.3, match(), epochs=Epochs(3, ["max", "mean", "pass_at_2"])))
run("best_of.eval", task("sums", 0.3, match(), epochs=Epochs(3, "max")))
run("not_means.eval", task("sums", 0.5, [includes(), size(), mood()]))
run("unfinished.eval", task("sums", 0.5, match(), (3, 1)))
run("one_error.eval", task("sums", 0.5, match(), (3, 1), epochs=2, fail_on_error=False))
