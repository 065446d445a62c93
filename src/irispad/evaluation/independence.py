"""Whether scores come from subjects and files that the model never saw."""

from collections.abc import Collection
from dataclasses import replace

from irispad.core.words import counted
from irispad.detectors.builtin import builtin_model
from irispad.detectors.method import Weights
from irispad.detectors.model import Model
from irispad.detectors.provenance import Fingerprints
from irispad.evaluation.scores import Scores

_NETWORK = "detector.onnx"


def seen_by(model: Model) -> dict[str, Fingerprints]:
    """What a model learnt from: its own fit, and the training of the networks that it inherits."""
    inherited = seen_by_networks(model.weights)
    own = model.provenance.fingerprints
    return {"the model was fitted": own} | {who: seen for who, seen in inherited.items() if seen != own}


def seen_by_networks(weights: Weights) -> dict[str, Fingerprints]:
    """The built-in networks' training data, if `weights` hold those networks."""
    if _NETWORK not in weights or weights[_NETWORK].tobytes() != builtin_model().weights[_NETWORK].tobytes():
        return {}
    return {"the built-in networks were trained": builtin_model().provenance.fingerprints}


def overlaps(seen: dict[str, Fingerprints], subjects: Collection[str], digests: Collection[str]) -> list[str]:
    """One sentence for each learner that saw some of these subjects or files."""
    found = []
    for learner, prints in seen.items():
        counts = {
            "subject": sum(map(prints.has_subject, subjects)),
            "file": sum(map(prints.has_file, digests)),
        }
        if shared := [counted(count, noun) for noun, count in counts.items() if count]:
            found.append(f"{learner} on {' and '.join(shared)} of this data")
    return found


def vetted(scores: Scores, seen: dict[str, Fingerprints]) -> Scores:
    """`scores` with their overlaps. They are unseen only if subjects are named, here and in fitting."""
    subjects, digests = scores.subjects(), scores.digests
    if causes := overlaps(seen, subjects, digests):
        return scores.overlapping(causes)
    named = (
        subjects and not scores.rows["subject"].has_nulls() and all(each.subjects for each in seen.values())
    )
    if named:
        return replace(scores, unseen=True)
    files = "No file here was used in fitting, but subjects" if digests else "Subjects"
    return scores.noting([f"{files} are not all named, so the model may have seen the same people."])
