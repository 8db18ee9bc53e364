"""Makes the logs in lm_eval/ with a dummy model. Run it in this folder, with lm-eval."""

import random
import shutil
from pathlib import Path

import datasets
import lm_eval
from lm_eval.api.model import LM
from lm_eval.loggers import EvaluationTracker


class Dummy(LM):
    def __init__(self, seed):
        super().__init__()
        self.draw = random.Random(seed)

    def loglikelihood(self, requests):
        return [(-3 * self.draw.random(), self.draw.random() < 0.5) for _ in requests]

    def loglikelihood_rolling(self, requests):
        return [-9 * self.draw.random() for _ in requests]

    def generate_until(self, requests):
        forms = ["Answer: {}", "I think {}", "no idea"]
        return [self.draw.choice(forms).format(request.doc["answer"]) for request in requests]


def questions(**_):
    rows = [
        {
            "question": f"{n} + {n} =",
            "answer": str(2 * n),
            "options": [str(2 * n), "one hundred", "0"],
            "language": ["en", "ha"][n % 2],
        }
        for n in range(1, 13)
    ]
    return {"test": datasets.Dataset.from_list(rows)}


def task(name, output_type, metrics, **more):
    return {
        "task": name,
        "custom_dataset": questions,
        "test_split": "test",
        "output_type": output_type,
        "doc_to_text": "question",
        "doc_to_target": "answer",
        "metric_list": [{"metric": each} if isinstance(each, str) else each for each in metrics],
    } | more


def found_by(name, pattern):
    steps = [{"function": "regex", "regex_pattern": pattern}, {"function": "take_first"}]
    return {"name": name, "filter": steps}


def tasks():
    filters = [found_by("strict-match", r"Answer: (\d+)"), found_by("flexible-extract", r"(\d+)")]
    median = {"metric": "exact_match", "aggregation": "median", "higher_is_better": True}
    choices = {"doc_to_choice": "options", "doc_to_target": 0}
    return [
        task("pick_sum", "multiple_choice", ["acc", "acc_norm"], **choices),
        task("write_sum", "generate_until", ["exact_match"], filter_list=filters),
        task("next_word", "loglikelihood", ["acc", "perplexity"]),
        task("free_text", "generate_until", ["bleu", median]),
    ]


for seed, folder in enumerate(["before", "after"]):
    shutil.rmtree(Path("lm_eval", folder), ignore_errors=True)
    tracker = EvaluationTracker(output_path=f"lm_eval/{folder}")
    results = lm_eval.simple_evaluate(
        Dummy(seed), tasks=tasks(), evaluation_tracker=tracker, bootstrap_iters=0
    )
    tracker.general_config_tracker.model_name = "dummy"
    tracker.general_config_tracker.model_name_sanitized = "dummy"
    samples = results.pop("samples")
    for about_the_machine in ("pretty_env_info", "git_hash", "upper_git_hash"):
        results.pop(about_the_machine, None)
    tracker.save_results_aggregated(results, samples)
    for name, rows in samples.items():
        tracker.save_results_samples(name, rows)
