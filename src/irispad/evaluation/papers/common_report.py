"""What both papers' reports share."""

from collections.abc import Mapping, Sequence

from irispad.datasets.contents import contents
from irispad.evaluation.papers.experiment import Experiment
from irispad.evaluation.report.document import Report, Section
from irispad.evaluation.report.evaluations import details
from irispad.evaluation.report.wording import SIMULATION_WARNING
from irispad.evaluation.result import Evaluation, hundredths


def spread_text(rate: Mapping[str, float | None]) -> str:
    """`4.70 (0.80)`: a mean and its deviation, in percent."""
    mean, deviation = rate["mean"] or 0.0, rate["std"]
    return hundredths(mean) + ("" if deviation is None else f" ({100 * deviation:.2f})")


def default_name(experiment: Experiment) -> str:
    assert experiment.default
    caveat = " (NOT a test result)" if experiment.default_overlaps() else ""
    return f"irispad's {experiment.default.method.name}{caveat}"


def paper_report(
    title: str,
    database: str,
    experiment: Experiment,
    summary: Sequence[str],
    sections: Sequence[Section],
    first_split: Sequence[Evaluation],
) -> Report:
    """`database` is the layout of the one that the paper used."""
    warnings = [
        "The paper leaves details open, so the method here is a reconstruction and its figures may differ."
        if experiment.dataset.layout == database
        else f"The published figures come from {database}, and this dataset was not recognised as that. "
        "They are quoted beside the measured ones, and are not reproduced by them."
    ]
    if experiment.simulated:
        warnings.append(SIMULATION_WARNING)
    warnings += [
        f"The default method's figures are not a test result: {cause}."
        for cause in experiment.default_overlaps()
    ]
    in_full = [
        details(f"First subject-disjoint split: {found.name}", found, brief=False) for found in first_split
    ]
    return Report(title, warnings, summary, [*sections, *in_full], contents(experiment.dataset))
