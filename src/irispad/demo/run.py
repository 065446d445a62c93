"""All parts of the demo, and its report."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from irispad.core.progress import Progress
from irispad.demo.gaze import gaze_demo
from irispad.demo.image import image_demo
from irispad.demo.trials import Demonstration
from irispad.demo.video import video_demo
from irispad.evaluation.evaluate import evaluate
from irispad.evaluation.report.document import Report
from irispad.evaluation.report.evaluations import evaluation_report

GENERATED = "All data in this demo is generated. Its rates say nothing about real eyes or real attacks."


def run_demo(folder: Path, progress: Progress) -> Iterator[Demonstration]:
    """Write generated data, models and pictures under `folder`."""
    for name, part in (("image", image_demo), ("gaze", gaze_demo), ("video", video_demo)):
        yield part(folder / name, progress)


def demo_report(parts: Sequence[Demonstration]) -> Report:
    """The fitted models' error rates on new generated people."""
    evaluations = []
    for part in parts:
        if part.model and part.test_set:
            found = evaluate(part.test_set, model=part.model, jobs=1)
            evaluations.append(replace(found, name=f"Generated {part.model.kind}"))
    report = evaluation_report(evaluations)
    return replace(report, warnings=[GENERATED, *report.warnings])
