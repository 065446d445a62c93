"""An evaluation in plain sentences."""

from collections.abc import Sequence

from irispad.core.words import counted
from irispad.evaluation.result import Estimate, Evaluation, hundredths

SIMULATION_WARNING = (
    "Attacks marked simulated were made by software. Their rates do not measure real attacks."
)


def interval_text(rate: Estimate) -> str:
    return " to ".join(map(hundredths, rate.interval)) + " %" if rate.interval else ""


def counts_text(rate: Estimate, between: str = "; ") -> str:
    if rate.total is None:
        return between.join(map(counts_text, rate.halves.values()))
    return f"{rate.errors:,} of {rate.total:,}"


def _in_words(rate: Estimate) -> str:
    return f"{rate}; 95 % interval {interval_text(rate)}" if rate.interval else str(rate)


def summary(found: Evaluation) -> str:
    """What passed and what was stopped."""
    sentences = []
    if rate := found.bpcer:
        sentences.append(
            f"Of the bona fide presentations, {counts_text(rate)} were stopped ({_in_words(rate)})."
        )
    if (rate := found.apcer) and found.apcer_pooled:
        several = len(found.species) > 1
        kind = f"the species that passed most, {found.worst_species}" if several else found.worst_species
        attacks = "attacks" if kind == "attack" else f"attacks of {kind}," if several else f"{kind} attacks"
        sentences.append(f"Of the {attacks} {counts_text(rate)} passed ({_in_words(rate)}).")
        if several:
            pooled = f"{counts_text(found.apcer_pooled)} passed ({found.apcer_pooled})"
            sentences.append(f"Of all attacks, {pooled}.")
    if silent := sum(share.errors or 0 for share in (found.bpnrr, found.apnrr) if share):
        sentences.append(f"There was no response to {counted(silent, 'presentation')}.")
    return " ".join(sentences)


def conventions(evaluations: Sequence[Evaluation]) -> str:
    """How non-responses were counted, and what the rates do not cover."""
    rule = (
        'A non-response counts as "attack": an error if bona fide, and otherwise an attack caught.'
        if evaluations[0].non_response == "attack"
        else "Non-responses are excluded from APCER and BPCER, and shown only as APNRR and BPNRR."
    )
    return f"{rule} Species of attack that are not listed are unmeasured."


def standing(found: Evaluation) -> str:
    return {
        True: "test result: the model saw none of these subjects or files",
        False: "NOT a test result",
        None: "not known whether the model saw these subjects",
    }[found.test_result]


def warnings(evaluations: Sequence[Evaluation]) -> list[str]:
    found = []
    if flawed := [each for each in evaluations if each.test_result is False]:
        which = "This is" if len(evaluations) == 1 else f"{len(flawed)} of these {len(evaluations)} are"
        causes = dict.fromkeys(cause for each in flawed for cause in each.scores.overlaps)
        found.append(f"{which} not a test result: {'; '.join(list(causes)[:3])}. Expect worse on new people.")
    if any(each.simulated for each in evaluations):
        found.append(SIMULATION_WARNING)
    return found
