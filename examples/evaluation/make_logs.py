"""Makes before.eval and after.eval with Inspect (inspect-ai) and a dummy model.

The change makes the model better in English and French, and worse in Hausa.
"""

import random
import shutil
import tempfile
from contextlib import chdir
from pathlib import Path

import inspect_ai
from inspect_ai.dataset import Sample
from inspect_ai.model import ModelOutput
from inspect_ai.scorer import match
from inspect_ai.solver import solver

HERE = Path(__file__).resolve().parent
QUESTIONS = {"en": "What is {} + {}?", "fr": "Combien font {} + {} ?", "ha": "Nawa ne {} + {}?"}
SKILL = {
    "before": {"en": 0.75, "fr": 0.7, "ha": 0.75},
    "after": {"en": 0.97, "fr": 0.93, "ha": 0.45},
}


@solver
def dummy(version):
    async def solve(state, generate):
        difficulty = random.Random(state.sample_id).random()
        is_right = difficulty < SKILL[version][state.metadata["language"]]
        state.output = ModelOutput.from_content("dummy", state.target.text if is_right else "0")
        return state

    return solve


samples = [
    Sample(
        question.format(n, n + 7),
        target=str(2 * n + 7),
        id=f"{language}-{n}",
        metadata={"language": language},
    )
    for language, question in QUESTIONS.items()
    for n in range(60)
]
for version in SKILL:
    task = inspect_ai.Task(samples, solver=dummy(version), scorer=match(), name="sums")
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        (log,) = inspect_ai.eval(task, model="mockllm/model", display="none")
        shutil.copy(log.location, HERE / f"{version}.eval")
