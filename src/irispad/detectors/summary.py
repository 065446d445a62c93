"""A model in words and as JSON, for `fit` and `info`."""

from dataclasses import asdict
from typing import Any

from irispad.core.words import counted, percent
from irispad.detectors.model import Model
from irispad.learning.rates import Rate


def summary_lines(model: Model) -> list[tuple[str, str]]:
    """Headings and their text."""
    made = model.provenance
    people = "subjects not named" if made.subjects is None else counted(made.subjects, "subject")
    params = ", ".join(f"{name}={value}" for name, value in asdict(model.method).items() if value != "")
    aim = f"set for {made.target.upper()} {percent(made.target_rate)}"
    return [
        ("Method", f"{model.method.name} ({model.kind})"),
        *([("Segmenter", model.method.segmenter)] if model.method.segmenter else []),
        *([("Parameters", params)] if params else []),
        *model.method.describe(model.weights).items(),
        ("Data", f"{counted(made.bona_fide, 'bona fide presentation')}, {people}; {made.attacks} attacks"),
        ("Threshold", f"{model.threshold:.6g}, {'as given' if made.target == 'threshold' else aim}"),
        (
            "BPCER, expected",
            f"{percent(made.expected_bpcer)} on new subjects at the same sensors, no_response included",
        ),
        ("BPCER, left out", str(made.bpcer)),
        *((f"APCER, {rate.origin} {rate.species}", str(rate.apcer or "unmeasured")) for rate in made.species),
        ("APCER, other attacks", "unmeasured"),
        *(("Note", note) for note in made.notes),
    ]


def summary_dict(model: Model) -> dict[str, Any]:
    """The keys of `fit --json` and `info --json`."""
    made = model.provenance
    return {
        "method": model.method.name,
        "kind": model.kind,
        "segmenter": model.method.segmenter,
        "params": asdict(model.method),
        "details": model.method.describe(model.weights),
        "threshold": model.threshold,
        "paired_threshold": model.paired_threshold,
        "bona_fide": made.bona_fide,
        "subjects": made.subjects,
        "attacks": made.attacks,
        "target": {made.target: made.target_rate},
        "expected_bpcer": made.expected_bpcer,
        "bpcer": _rate_dict(made.bpcer),
        "species": [
            {"species": rate.species, "origin": rate.origin, "apcer": rate.apcer and _rate_dict(rate.apcer)}
            for rate in made.species
        ],
        "seed": made.seed,
        "notes": list(made.notes),
    }


def _rate_dict(rate: Rate) -> dict[str, float]:
    return {"rate": rate.value, **asdict(rate)}
