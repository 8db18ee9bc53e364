"""Trains a study's actions together. macros/ablation/decisions/trials.sql judges each trial."""

from itertools import groupby
from typing import Any

from assay.ablation.scoreboard import Scoreboard
from assay.ablation.tasks import Tasks
from assay.ablation.trainer import Trainer
from assay.runtime.macros import call, literal

Action = dict[str, Any]


def try_together(board: Scoreboard, tasks: Tasks, trainer: Trainer) -> None:
    """Add the chosen actions one by one, and then the repairs that other faults may have hidden."""
    if "choices" not in board.steps:
        return
    chosen = board.chosen()
    inputs = board.steps["choices"], board.steps["versions"]
    hidden = board.session.rows(board.steps.render("_hidden_repairs", *inputs))
    bases = ", ".join(map(literal, ["full", *(action["scored_as"] for action in chosen[:1])]))
    (row,) = board.session.rows(
        "select min(n) as n from (select max(repeat) + 1 as n"
        f" from {board.steps['scores']} where version in ({bases}) group by version)"
    )
    kept = [chosen[:1]] if chosen else []

    def keeps(step: list[Action]) -> bool:
        steps = [*kept, step]
        places = ("&".join(str(action["place"]) for action in each) for each in steps)
        trial = call("_trial_prefix") + "+".join(places)
        # The recipe lists checks in the study's order, and there the first repair wins too.
        actions = sorted((one for each in steps for one in each), key=lambda one: one["place"])
        tasks.combinations[trial] = [action["variant"] for action in actions]
        is_kept = board.keeps(trial, trainer.train(tasks.evaluations([trial], range(row["n"]))))
        if is_kept:
            kept.append(step)
        return is_kept

    for action in chosen[1:]:
        keeps([action])
    for _, repairs in groupby(hidden, lambda repair: repair["column_name"]):
        waiting: list[Action] = []
        for repair in repairs:
            waiting = [*waiting, repair]
            if repair["is_ready"] and keeps(waiting):
                waiting = []
