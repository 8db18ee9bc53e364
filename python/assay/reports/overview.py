"""What a report opens with: what was checked, what to do, what that gains, and who loses."""

from collections.abc import Sequence

from assay.reports.advice import GUARD, IDLE, TO_ACT_ON, UNCLEAR, UNTESTED, Advice, on_others
from assay.reports.figures import count
from assay.reports.findings import Findings
from assay.reports.phrases import against_full, amount, deed, harms, score, side, some, tolerance

_HELD_OUT = "{:,} held-out rows"


def direction(findings: Findings, metric: str) -> str:
    words = {True: "higher is better", False: "lower is better", None: "no direction given"}
    return words[findings.higher_is_better.get(metric)]


def repeats(findings: Findings) -> str:
    return "repeats as needed" if findings.setting("auto") else count(findings.repeats, "repeat")


def checked(findings: Findings) -> str:
    """The checks, the metric, the rows that were scored, and the full table's score."""
    sentences = []
    if findings.checks:
        # A check with `where` counts only the rows inside it.
        whole = [name for name, check in findings.checks.items() if not check.get("where")]
        counts = [row["n"] for row in map(findings.failures, whole) if row]
        rows = f" on {count(max(counts), 'row')}" if counts else ""
        sentences.append(f"{count(len(findings.checks), 'check')}{rows}.")
    if (baseline := findings.baseline(findings.metric)) is None:
        return " ".join(sentences)
    sentences.append(
        f"With the table as it is, {findings.metric} is {score(findings, baseline)}"
        f" ({direction(findings, findings.metric)}){_scored_on(findings)},"
        f" with {repeats(findings)}."
    )
    if findings.rows("effects") and (limit := tolerance(findings)):
        sentences.append(f"A change under {limit} counts as negligible.")
    return " ".join(sentences)


def conclusions(findings: Findings, pieces: Sequence[Advice]) -> dict[str, str]:
    """Short answers under their headings, from the advice on the checks."""
    others = [p for p in on_others(findings) if p.action in (*TO_ACT_ON, GUARD)]
    further = (
        f" See also the advice on {some([p.subject for p in others], ', ')}." if others else ""
    )
    if not findings.rows("decisions"):
        return {"In short": _without_decisions(findings) + further}
    taken = [piece for piece in pieces if piece.action in TO_ACT_ON]
    n_open = sum(piece.action in (UNCLEAR, UNTESTED) for piece in pieces)
    still_open = f" The result is open for {count(n_open, 'check')}." if n_open else ""
    if not taken:
        answer = "Leave the table as it is: no action clearly helps."
        if any(piece.action in TO_ACT_ON for piece in others):
            answer = "No action clearly helps on the checks as they are written."
        elif all(piece.action in (IDLE, UNTESTED) for piece in pieces) and n_open:
            answer = "Leave the table as it is for now: there is no verdict."
        return {"In short": answer + still_open + further}
    deeds = [f"{deed(findings, p.effect)} ({p.subject})" for p in taken if p.effect]
    rest = " Leave the rest as it is." if len(taken) < len(pieces) else ""
    listed = some(deeds, most=5)
    return {
        "In short": f"{listed[0].upper()}{listed[1:]}.{rest}{still_open}{further}",
        "Gain in all": _gain(findings),
        "Who loses": _losers(findings, taken),
    }


def _scored_on(findings: Findings) -> str:
    cell = findings.row("rollups", version="full", metric=findings.metric, grain="overall")
    if folds := findings.setting("folds"):
        return f" over {folds} folds"
    rows = "the latest {:,} rows" if findings.setting("holdout_kind") == "latest" else _HELD_OUT
    return f" on {rows.format(cell['n'])}" if cell else ""


def _without_decisions(findings: Findings) -> str:
    if not findings.metric or not findings.rows("evaluations"):
        return "No model has been scored, so there is no advice."
    if not findings.rows("effects"):
        return "Leave the table as it is: there was nothing to test."
    if findings.checks:
        return "No check has a decision of its own, so read each finding by itself."
    return "The study has no checks to decide on, so read each finding by itself."


def _gain(findings: Findings) -> str:
    effect = findings.row("recommended", metric=findings.metric)
    if effect is None:
        return "The actions were not trained together, and their gains may not add up."
    overall = against_full(effect)
    before, after = effect["mean"] - overall["delta"], effect["mean"]
    sentences = [
        f"{findings.metric} goes from {score(findings, before)} to {score(findings, after)}:"
        f" {amount(findings, overall)}."
    ]
    if not side(overall):
        sentences.append("Allowing for the choice among the actions, the gain is not certain.")
    if effect["verdict"] == "helps" and effect["reason"]:
        sentences.append(effect["reason"])
    return " ".join(sentences)


def _losers(findings: Findings, taken: Sequence[Advice]) -> str:
    effects = [(piece.subject, piece.effect) for piece in taken if piece.effect]
    hurting = [
        f"Acting on {check} hurts {some(named, most=2)}."
        for check, effect in effects
        if (named := harms(findings, effect))
    ]
    if hurting:
        more = f" So do {len(hurting) - 3} more." if len(hurting) > 3 else ""
        return " ".join(hurting[:3]) + more
    cells = {
        cell["stratum"]
        for _, effect in effects
        for cell in findings.cells(effect["variant"], findings.metric)
        if cell["verdict"]
    }
    searched = [f"the {count(len(cells), 'cell')} tested"] if cells else []
    if findings.setting("slices") and findings.rows("stratum_effects", metric=findings.metric):
        searched.append("the slices searched")
    if not searched:
        return "Not tested. That needs a score for each row, and `by` or `slices`."
    return f"Nobody clearly, in {' or '.join(searched)}."
